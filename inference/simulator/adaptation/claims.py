"""What a sentence of real commentary asserts, so that it is only used where that is true."""

import re
from collections.abc import Collection, Mapping

from inference.commentary.actions import GOALS, Action
from inference.simulator.incidents import Fact
from inference.simulator.statistics import OFFENCES, SHOTS


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE | re.VERBOSE)


ATTEMPTS = SHOTS | {Action.DISALLOWED_GOAL}
PENALTIES = {Action.PENALTY_AWARDED, Action.PENALTY_GOAL, Action.PENALTY_MISS}
MISSES = frozenset({Fact.SAVED, Fact.WIDE, Fact.BLOCKED, Fact.WOODWORK})
_CORNER_KICK = r"(?<!top\ )(?<!bottom\ )(?<!left\ )(?<!right\ )(?<!far\ )(?<!into\ the\ )corner"

# Nothing in a simulated match could make these true, or even check them.
UNCHECKABLE = _words(
    r"""again|another|already|earlier|previous|still|yet|once\ more|moments?|minutes?|seconds|hour
    |first(?![ -](?:time|touch|half))|second(?!\ (?:yellow|booking|half))|third|fourth(?!\ official)
    |fifth|last|latest|final(?!\ third)|(?<!-)(?:one|two|three|four|five|six|seven|nil)(?![ -](?:yard|two))
    |twice|double[sd]?|brace|hat.trick|both|season|career|debut|former|ex|league|cup|title|table
    |points|aggregate|leg|tie|today|tonight|night|afternoon|evening|week|year|game|contest|old
    |leads?|leading|ahead|in\ front|behind(?<!in\ behind)|winn\w+|victory|defeat|draw|level\w*|deficit
    |advantage|consolation|comeback|scoreline|the\ score|scoresheet|makes?\ it|pulls?\ \w+\ back|rout
    |cushion|seal\w*|reply|respon\w+|start|early|late(?!\ (?:challenge|tackle|lunge))|break|interval
    |hosts?|visit\w+|home\ (?:side|team|fans|crowd)|away\ (?:side|team|fans)|fans|supporters
    |manager|boss|coach|captain|skipper|international|youngster|teenager|veteran|compatriot|scorer
    |goalscorer|striker|winger|midfielder|attacker|playmaker|\w+-back|the\ (?:defender|forward)
    |wing|flank|(?:down|from|on)\ the\ (?:left|right)(?!\ (?:side\ of|is|to|misses))|defensive\ half
    |own\ half|halfway|wast\w+\ time|time.wasting|dissent|dive|simulation|celebration|stretcher\w*
    |suspen\w+|next|extra.time|shoot.?out|half.time|full.time|she|her|we|i|our|but\ then"""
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
    _words(r"foul\w*|hand.?ball"): OFFENCES,
    _words(r"free.kick"): ATTEMPTS | {Action.FOUL, Action.FREE_KICK, Action.OFFSIDE},
    _words(_CORNER_KICK): ATTEMPTS | {Action.CORNER_KICK},
    _words(r"goal.kick"): {Action.GOAL_KICK},
    _words(r"throw.in"): {Action.THROW_IN},
}
SHOT_CLAIMS = {
    _words(
        r"""sav\w+|parr\w+|tip(?:s|ped)|palm\w*|den(?:y|ie[sd])|stop\w*|gather\w*|catch\w*|held|holds
        |keeps?\ it\ out|straight\ at|push\w*\ (?:it\ )?(?:away|over|wide)"""
    ): Fact.SAVED,
    _words(
        r"""wide|miss\w*|too\ high|over(?!\ the\ (?:top|wall|line))|off.target|side.netting
        |(?:past|beyond)\ the\ (?:\S+\ )?(?:post|upright)|stands?"""
    ): Fact.WIDE,
    _words(
        r"block\w*|charged\ down|(?:into|hits)\ the\ wall|clear\w*|off\ the\ line"
    ): Fact.BLOCKED,
    _words(
        r"woodwork|(?:hits?|off|against|strikes|rattles|clips)\ the\ (?:\S+\ )?(?:post|\w*bar|upright)"
    ): Fact.WOODWORK,
    _words(r"head(?:s|ed|er|ing)?(?!\ pass)|nod\w*"): Fact.HEADER,
    _words(r"foot\w*|volley\w*|curl\w+|drill\w+|drives?|taps?|slots?|fires?|strikes?"): Fact.FOOT,
    _words(
        r"distance|long.range|(?:outside|edge\ of)\ the\ (?:penalty\ )?(?:box|area)|(?:19|[2-9]\d).yards?"
    ): Fact.RANGE,
    _words(
        r"""close.range|point.blank|(?:inside|in|centre\ of|side\ of)\ the\ (?:penalty\ )?(?:box|area)
        |(?:six|1[0-8]|\d).yards?|angle|taps?"""
    ): Fact.BOX,
    _words(_CORNER_KICK): Fact.CORNER,
    _words(r"(?:from|with)\ (?:a|the)\ (?:direct\ )?free.kick|wall"): Fact.DIRECT,
    _words(r"set.piece|’s\ free.kick"): Fact.CROSSED,
    _words(r"through.?ball|dribbl\w+|cuts?\ in\w*|one.two"): Fact.OPEN,
    _words(r"rebound|follow.up"): Fact.REBOUND,
    _words(r"counter\S*"): Fact.COUNTER,
    _words(r"solo"): Fact.SOLO,
}
CLAIMS = {
    _words(r"equali[sz]\w+"): Fact.EQUALISER,
    _words(r"opener|opens\ the\ scoring|deadlock"): Fact.OPENER,
    _words(r"second\ (?:yellow|booking)"): Fact.SECOND_YELLOW,
    _words(r"ten\ men"): Fact.TEN,
    _words(r"first.half"): Fact.FIRST_HALF,
    _words(r"second.half"): Fact.SECOND_HALF,
    _words(r"attacking\ half|dangerous\ (?:area|position)|final\ third"): Fact.DANGER,
}
STRAY_FIGURE = re.compile(r"\d(?!\d?[ -]yards?\b)")
FAST_BREAK = re.compile("fast break")


def claims_of(template: str, action: Action) -> set[Fact] | None:
    """The facts that a sentence needs; None if it says what the simulation might contradict."""
    text = FAST_BREAK.sub("counter", re.sub(r"\{\w+\}", "someone", template))
    if UNCHECKABLE.search(text) or STRAY_FIGURE.search(text):
        return None
    if any(action not in allowed and event.search(text) for event, allowed in EVENTS.items()):
        return None
    claims = {**CLAIMS, **SHOT_CLAIMS} if action in ATTEMPTS else CLAIMS
    return {fact for wording, fact in claims.items() if wording.search(text)}
