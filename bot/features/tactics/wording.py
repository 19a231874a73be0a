"""Puts traits and turning points into words, each with the figures behind it."""

from typing import NamedTuple

from bot.core.markup import listed, percent, plain
from inference.analysis.game_plan import (
    Duel,
    Midfield,
    Promotion,
    Route,
    Threat,
    TurningPoint,
    Weakening,
)
from inference.analysis.traits import NOTABLE, Phase, Trait
from inference.football.scores import EVEN_POSSESSION
from inference.football.shots import ShotKind
from inference.forecast import PickedPlayer
from inference.roles.archetypes import POSITION_NOUNS
from inference.state.form import FormTally

# What follows a club's name in a heading, and what follows "shots".
KINDS = {
    ShotKind.ANY: ("", ""),
    ShotKind.CORNER: ("at corners", "from corners"),
    ShotKind.THROW: ("from throw-ins", "from throw-ins"),
    ShotKind.FREE_KICK: ("at free kicks", "from free kicks"),
    ShotKind.COUNTER: ("on the break", "on the break"),
    ShotKind.HEADER: ("in the air", ""),
    ShotKind.CLOSE: ("at close range", "from inside ten yards"),
    ShotKind.DISTANCE: ("from distance", "from outside the box"),
    ShotKind.LEFT: ("down the left", "from the left"),
    ShotKind.RIGHT: ("down the right", "from the right"),
}
# The attackers' left is the defenders' right.
FLANKS_ALLOWED = {ShotKind.LEFT: "down their right", ShotKind.RIGHT: "down their left"}
VERBS = {Phase.ATTACK: "take", Phase.DEFENCE: "allow"}
PLACES = ("", "second ", "third ")
MULTIPLE = 1.75  # From here a ratio reads better as "times" than as a percentage.


class Figure(NamedTuple):
    label: str
    ratio: float | None = None  # To what is usual, if there is such a thing.


class Caption(NamedTuple):
    title: str  # Plain, as are the figures.
    text: str  # Markdown.
    figures: list[Figure]


def caption(point: TurningPoint, first_club: str) -> Caption:
    match point:
        case Route():
            return _route(point)
        case Duel():
            return _duel(point)
        case Threat():
            return _threat(point)
        case Weakening():
            return _absence(point, first_club)
        case Promotion():
            return _promotion(point)
        case Midfield():
            return _midfield(point)


def shots_name(kind: ShotKind, phase: Phase = Phase.ATTACK, how_often: str = "") -> str:
    """As in “shots a match from corners”."""
    flanks = FLANKS_ALLOWED if phase is Phase.DEFENCE else {}
    noun, source = ("headers", "") if kind is ShotKind.HEADER else ("shots", KINDS[kind][1])
    return " ".join(filter(None, [noun, how_often, flanks.get(kind, source)]))


def standing(trait: Trait) -> str:
    """As in ", the league’s second most"; nothing for a club in the pack."""
    place, end = min((trait.from_top, "most"), (trait.from_bottom, "fewest"))
    return f", the league’s {PLACES[place - 1]}{end}" if place <= len(PLACES) else ""


def record(tally: FormTally) -> str:
    return f"W{tally.wins:.0f} D{tally.draws:.0f} L{tally.losses:.0f}"


def promotion_story(tally: FormTally) -> str:
    goals = f"scoring {tally.scored.value:.1f} a match and conceding {tally.conceded.value:.1f}"
    shots, allowed = tally.shots.value, tally.shots_allowed.value
    volume = f" They took {shots:.0f} shots a match and allowed {allowed:.0f}." if shots else ""
    return f"They came up from the Championship with {record(tally)}, {goals}.{volume}"


def supply(route: Route) -> str:
    if route.is_ordinary:
        return "The usual shots"
    return "Plenty of shots" if route.ratio > 1 else "Few openings"


def _route(route: Route) -> Caption:
    first, *others = route.traits
    is_named = first.club == route.club or route.kind is not ShotKind.ANY or not route.attack
    text = (
        f"{'They' if is_named else first.club} {VERBS[first.phase]} {first.rate:.1f} "
        f"{shots_name(route.kind, first.phase, 'a match')}{standing(first)} "
        f"(average {first.league_rate:.1f})"
    )
    for each in others:
        is_contrary = max(each.ratio, 1 / each.ratio) >= NOTABLE and (each.ratio > 1) != (
            first.ratio > 1
        )
        only = "only " * (is_contrary and each.ratio < 1)
        link = ", but" if is_contrary else ";"
        text += f"{link} {each.club} {VERBS[each.phase]} {only}{each.rate:.1f}{standing(each)}"
    if route.taker:
        player, share = route.taker
        whose = "them" if first is route.attack and not others else _of(route.club)
        text += f". {plain(player.name)} has had {percent(share)} of {whose}"
    figures = [
        Figure(f"{each.club} {VERBS[each.phase]} {each.rate:.1f}", each.rate / each.league_rate)
        for each in route.traits
    ]
    return Caption(_route_title(route), f"{text}.", figures)


def _route_title(route: Route) -> str:
    first, (setting, _) = route.traits[0], KINDS[route.kind]
    if route.kind is ShotKind.ANY:
        if not route.attack:  # Of the attackers, we know nothing.
            return f"{first.club} give {'plenty' if route.ratio > 1 else 'little'} away"
        return f"{supply(route)} for {route.club}"
    if first is route.attack:
        return f"{route.club} {setting}"
    return f"{first.club} are open {FLANKS_ALLOWED.get(route.kind, setting)}"


def _of(club: str) -> str:
    return f"{club}’" if club.endswith("s") else f"{club}’s"


def _threat(threat: Threat) -> Caption:
    name, share = threat.pick.player.name, percent(threat.pick.goal_share)
    text = f"He is worth {threat.expected_goals:.2f} expected goals a match, {share} of the XI’s"
    if threat.shots:
        kind, taken = threat.shots
        text += f", and has had {percent(taken)} of their {shots_name(kind)}"
    return Caption(
        f"{name}, {_of(threat.club)} main threat",
        f"{text}.",
        [Figure(f"{share} of the XI’s expected goals")],
    )


def _duel(duel: Duel) -> Caption:
    attacker, defender = duel.attacker, duel.defender
    deed = "wins {} aerial duels" if duel.is_aerial else "completes {} dribbles"
    text = _compared(attacker, deed, duel.attacker_ratio)
    figures = [_duel_figure(attacker, "dribbles", duel.attacker_ratio, duel)]
    if duel.defender_ratio:
        deed = "wins {}" if duel.is_aerial else "is dribbled past {}"
        is_match = (duel.defender_ratio > 1) == duel.is_aerial
        text += ", but " if is_match and abs(duel.defender_ratio - 1) >= NOTABLE - 1 else "; "
        text += _compared(defender, deed, duel.defender_ratio, is_often=not duel.is_aerial)
        figures.append(_duel_figure(defender, "beaten", duel.defender_ratio, duel))
    else:
        text += f"; I have seen little of {plain(defender.player.name)}"
    return Caption(f"{attacker.player.name} against {defender.player.name}", f"{text}.", figures)


def _duel_figure(pick: PickedPlayer, deed: str, ratio: float, duel: Duel) -> Figure:
    return Figure(
        f"{pick.player.name} {'in the air' if duel.is_aerial else deed} ×{ratio:.1f}", ratio
    )


def _compared(pick: PickedPlayer, deed: str, ratio: float, *, is_often: bool = False) -> str:
    same, more, fewer = (
        ("as often", "more often", "less often") if is_often else ("as many", "more", "fewer")
    )
    gap = round(ratio - 1, 1)
    if ratio >= MULTIPLE:
        amount, link = f"{ratio:.1f} times {same}", "as"
    elif gap:
        amount, link = f"{abs(gap):.0%} {more if gap > 0 else fewer}", "than"
    else:
        amount, link = f"about {same}", "as"
    noun = POSITION_NOUNS[pick.slot.spot.position]
    return f"{plain(pick.player.name)} {deed.format(amount)} {link} the average {noun}"


def _absence(absence: Weakening, first_club: str) -> Caption:
    name, sentences, figures = absence.players[0].name, [], []
    if absence.shots:
        kind, share = absence.shots
        sentences.append(f"{plain(name)} has had {percent(share)} of their {shots_name(kind)}.")
    if absence.stand_in:
        sentences.append(f"{plain(absence.stand_in.name)} comes in at {absence.spot}.")
    usual, now = map(percent, absence.win_chances)
    if absence.harm > 0 and usual != now:
        whose = "their chance" if absence.club == first_club else f"{_of(first_club)} chance"
        sentences.append(f"The weaker XI moves {whose} of winning from {usual} to {now}.")
        figures.append(Figure(f"{first_club} to win: {usual} becomes {now}"))
    else:
        sentences.append("I rate this XI about as highly as their usual one.")
        figures.append(Figure(f"{first_club} to win: {now}"))
    title = f"{absence.club} without {listed([each.name for each in absence.players])}"
    return Caption(title, " ".join(sentences), figures)


def _promotion(point: Promotion) -> Caption:
    tally = point.record
    goals = f"{tally.scored.value:.1f}–{tally.conceded.value:.1f}"
    return Caption(
        f"The step up for {point.club}",
        promotion_story(tally),
        [Figure(f"In the Championship: {record(tally)}, goals {goals} a match")],
    )


def _midfield(point: Midfield) -> Caption:
    more, less = point.players
    ball = f"should see {point.possession:.0f}% of the ball."
    if more == less:
        text = f"Both sides have {more} players there, and {point.club} {ball}"
    else:
        link = "and" if more > less else "but"
        text = f"{point.club} have {more} players there against {less}, {link} {ball}"
    shares = {point.club: point.possession, point.opponent: 100 - point.possession}
    return Caption(
        "Central midfield",
        text,
        [Figure(f"{club} {share:.0f}%", share / EVEN_POSSESSION) for club, share in shares.items()],
    )
