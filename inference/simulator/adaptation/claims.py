"""What a sentence of real commentary asserts, so that it is only used where that is true."""

import re
from collections.abc import Collection, Mapping

from inference.commentary.actions import GOALS, OFFENCES, SHOTS, Action
from inference.simulator.incidents import Fact


def _words(alternatives: str) -> re.Pattern[str]:
    """For text in lower case, which is searched far quicker than by ignoring case."""
    return re.compile(rf"\b(?:{alternatives})\b", re.VERBOSE)


ATTEMPTS = SHOTS | {Action.DISALLOWED_GOAL}
PENALTIES = {Action.PENALTY_AWARDED, Action.PENALTY_GOAL, Action.PENALTY_MISS}
MISSES = frozenset({Fact.SAVED, Fact.WIDE, Fact.BLOCKED, Fact.WOODWORK})
_CORNER_KICK = r"(?<!top\ )(?<!bottom\ )(?<!left\ )(?<!right\ )(?<!far\ )(?<!into\ the\ )corner"

# Nothing in a simulated match could make these true, or even check them.
UNCHECKABLE = _words(
    r"""
    # Time, and what went before.
    again|another|already|earlier|previous|still|yet|finally|immediately|anyway|wait|next|but\ then
    |moments?|minutes?|seconds|hour|days|today|tonight|night|afternoon|evening|week|year|start
    |early|late(?!\ (?:challenge|tackle|lunge))|dying|closing|stages|break|interval|extra.time
    |shoot.?out|half.time|full.time|too(?!\ \w)|as\ well|also|just\ the
    # Counts.
    |first(?![ -](?:time|touch|half))|second(?!\ (?:yellow|booking|half))|third|fifth|last|latest
    |fourth(?!\ official)|final(?!\ third)|twice|double[sd]?|brace|hat.trick|both
    |(?<!-)(?:one|two|three|four|five|six|seven|nil)(?![ -](?:yard|two))
    # The score.
    |leads?|leading|ahead|in\ front|behind(?<!in\ behind)|winn\w+|victory|defeat|draw|level\w*
    |deficit|advantage|consolation|comeback|scoreline|the\ score|scoresheet|makes?\ it|rout
    |pulls?\ \w+\ back|cushion|seal\w*|reply|respon\w+|the\ act|run\ of\ play|men(?<!ten\ men)
    # The occasion.
    |season|career|debut|league|cup|title|table|points|aggregate|leg|tie|game|contest|suspen\w+
    |hosts?|visit\w+|(?:home|away)\ (?:side|team|crowd|players)|fans|supporters|manager|boss|coach
    # Who a player is, and where he plays.
    |former|ex|old|captain|skipper|international|youngster|teenager|veteran|compatriot|performance
    |\w*scorer|striker|winger|midfielder|attacker|playmaker|\w+-back|the\ (?:defender|forward)
    |wing|flank|(?:down|from|on)\ the\ (?:left|right)(?!\ (?:side\ of|is|to|misses))
    |(?:defensive|own)\ half|halfway|someone’s\ (?:side|team|players)|she|her|him|we|i|our|these
    # What the simulation has no place for.
    |wast\w+\ time|time.wasting|dissent|dive|simulation|celebration|conduct|behaviour|frustrat\w+
    |stretcher\w*|leave\ the\ (?:pitch|field)|assist
    """
)
# Events that only a line about one of these actions may mention.
EVENTS: Mapping[re.Pattern[str], Collection[Action]] = {
    _words(r"scor\w+|(?<!side\ )net|home|converts?|buries|what\ a\ goal|^goal"): (
        GOALS | {Action.DISALLOWED_GOAL}
    ),
    _words(r"shots?|shoots?|effort|strikes?|volley\w*|attempt|finish\w*|saved?s?|fires?"): ATTEMPTS,
    _words(r"penalty(?!\ (?:area|box))|(?:the|a)\ spot|spot.kick"): PENALTIES,
    _words(r"own\ (?:goal|net)"): {Action.OWN_GOAL},
    _words(r"yellow|book\w*|caution\w*|card"): {Action.YELLOW_CARD, Action.RED_CARD},
    _words(r"red|sen[dt]\w*\ off|dismiss\w+|marching|ten\ men"): {Action.RED_CARD},
    _words(r"offside|flag\w*"): {Action.OFFSIDE, Action.DISALLOWED_GOAL},
    _words(r"var|review|disallow\w*|ruled\ out|overturn\w*|chalk\w*"): {Action.DISALLOWED_GOAL},
    _words(r"injur\w+|treatment|physio|hurt|limp\w*|medic\w*"): {Action.INJURY},
    _words(r"substitut\w+|replac\w+|change|bench|continue|(?:come|taken|go)\ off"): {
        Action.SUBSTITUTE
    },
    _words(r"wall|palm\w*|punch\w*|catch\w*|gather\w*|\w*keeper"): ATTEMPTS | {Action.OWN_GOAL},
    _words(r"clear(?:s|ed|ance)|intercept\w*|defence|away"): ATTEMPTS | {Action.CLEARANCE},
    _words(r"team.?mates?|pass"): ATTEMPTS | {Action.PASS, Action.OWN_GOAL, Action.CLEARANCE},
    _words(r"foul\w*|hand.?ball"): OFFENCES,
    _words(r"free.kick"): ATTEMPTS | {Action.FOUL, Action.FREE_KICK, Action.OFFSIDE},
    _words(_CORNER_KICK): ATTEMPTS | {Action.CORNER_KICK},
    _words(r"goal.kick"): {Action.GOAL_KICK},
    _words(r"throw.in"): {Action.THROW_IN},
}
SHOT_CLAIMS = {
    _words(
        r"""sav\w+|parr\w+|tip(?:s|ped)|palm\w*|den(?:y|ie[sd])|stop\w*|gather\w*|catch\w*
        |held|holds|keeps?\ it\ out|straight\ at|push\w*\ (?:it\ )?(?:away|over|wide)"""
    ): Fact.SAVED,
    _words(
        r"""wide|miss\w*|too\ high
        |over(?!\ (?:someone|the\ (?:top|wall|line)))|off.target|side.netting
        |(?:past|beyond|shy\ of)\ the\ (?:\S+\ )?(?:post|upright)|stands?"""
    ): Fact.WIDE,
    _words(
        r"block\w*|charged\ down|(?:into|hits)\ the\ wall|clear\w*|off\ the\ line"
    ): Fact.BLOCKED,
    _words(
        r"""woodwork
        |(?:hits?|off|against|strikes|rattles|clips)\ the\ (?:\S+\ )?(?:post|\w*bar|upright)"""
    ): Fact.WOODWORK,
    _words(r"head(?:s|ed|er|ing)?(?!\ pass)|nod\w*"): Fact.HEADER,
    _words(r"foot\w*|volley\w*|curl\w+|drill\w+|drives?|taps?|slots?|fires?|strikes?"): Fact.FOOT,
    _words(
        r"""distance|(?:long|from).range|(?:19|[2-9]\d).yards?
        |(?:outside|edge\ of)\ the\ (?:penalty\ )?(?:box|area)"""
    ): Fact.RANGE,
    _words(
        r"""close.range|point.blank
        |(?:two|three|four|five|six|seven|eight|ten|1[0-8]|\d).yards?|angle|taps?
        |(?:inside|in|centre\ of|side\ of)\ the\ (?:penalty\ )?(?:box|area)"""
    ): Fact.BOX,
    _words(_CORNER_KICK): Fact.CORNER,
    _words(r"(?<!’s\ )free.kick(?!\ (?:from|by)\ someone)|wall"): Fact.DIRECT,
    _words(r"set.piece|’s\ free.kick|free.kick\ (?:from|by)\ someone"): Fact.CROSSED,
    _words(r"through.?ball|dribbl\w+|cuts?\ in\w*|one.two"): Fact.OPEN,
    _words(r"rebound|follow.up"): Fact.REBOUND,
    _words(r"counter\S*"): Fact.COUNTER,
    _words(r"gather\w*|catch\w*|caught|held|holds|collect\w*"): Fact.HELD,
    _words(r"solo"): Fact.SOLO,
}
CLAIMS = {
    _words(r"equali[sz]\w+"): Fact.EQUALISER,
    _words(r"opener|opens\ the\ scoring|deadlock"): Fact.OPENER,
    _words(r"second\ (?:yellow|booking)"): Fact.SECOND_YELLOW,
    _words(r"ten\ men"): Fact.TEN,
    _words(r"first.half"): Fact.FIRST_HALF,
    _words(r"second.half|end\ of\ (?:the|this)\ match"): Fact.SECOND_HALF,
    _words(r"attacking\ half|dangerous\ (?:area|position)|final\ third"): Fact.DANGER,
}
STRAY_FIGURE = re.compile(r"\d(?!\d?[ -]yards?\b)")


def claims_of(template: str, action: Action) -> set[Fact] | None:
    """The facts that a sentence needs; None if it says what the simulation might contradict."""
    text = re.sub(r"\{\w+\}", "someone", template).replace("fast break", "counter").lower()
    if UNCHECKABLE.search(text) or STRAY_FIGURE.search(text):
        return None
    if any(action not in allowed and event.search(text) for event, allowed in EVENTS.items()):
        return None
    claims = {**CLAIMS, **SHOT_CLAIMS} if action in ATTEMPTS else CLAIMS
    return {fact for wording, fact in claims.items() if wording.search(text)}
