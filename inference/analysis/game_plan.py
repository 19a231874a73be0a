"""Finds the three or four things on which a match will turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

from inference.analysis.scouting import KNOWN_NINETIES
from inference.analysis.traits import (
    LASTING_KINDS,
    LEAST_GAP,
    NOTABLE,
    LeagueTraits,
    Phase,
    Trait,
    without_repeats,
)
from inference.football.formations import Position, Slot, Spot
from inference.football.records import Player
from inference.football.shots import ShotKind
from inference.forecast import Cause, Forecast, PickedPlayer, SideForecast
from inference.state.form import FormTally
from inference.state.league import LeagueState
from inference.state.placement import SPOTS

FEWEST_POINTS, MOST_POINTS = 3, 4
MAIN_TAKER = 0.15  # The least share of a kind of shot that makes a player worth naming.
MISMATCH = 1.4  # The least ratio in a duel: the attacker's own, or with his marker allowed for.
ONE_SIDED = 57  # Per cent of the ball.
CARRIER = 0.25  # With this share, a club's habit is not claimed while he is out of the XI.
TELLING = 0.015  # The least change in a chance of winning that makes an absence matter.
REGULAR = 0.6  # With this share of recent starts, a player is nobody's stand-in.
MOST_NAMED = 3
LIKELY = 0.4  # The least chance of starting for either player in a duel.
MARKERS = {
    Spot.RW: (Spot.LB, Spot.LWB),
    Spot.RM: (Spot.LB, Spot.LWB),
    Spot.LW: (Spot.RB, Spot.RWB),
    Spot.LM: (Spot.RB, Spot.RWB),
    Spot.ST: (Spot.CB,),
}
CENTRAL_MIDFIELD = (Position.DMF, Position.CMF, Position.AMF)
TUCKED_IN = 0.35  # From the middle: in a row of three, wide midfielders play inside.
FLANK_SPOTS = {
    ShotKind.LEFT: (Spot.LB, Spot.LWB, Spot.LM, Spot.LW),
    ShotKind.RIGHT: (Spot.RB, Spot.RWB, Spot.RM, Spot.RW),
}


@dataclass(frozen=True, slots=True)
class Route:
    """A way to goal: how often one side takes it, and how often the other leaves it open."""

    club: str
    kind: ShotKind
    attack: Trait | None
    defence: Trait | None
    taker: tuple[Player, float] | None = None  # The starter with the largest share of them.

    @property
    def traits(self) -> list[Trait]:
        """The one that does most to make the route comes first."""
        known = [each for each in (self.attack, self.defence) if each]
        return sorted(known, key=lambda each: each.ratio, reverse=self.ratio >= 1)

    @property
    def ratio(self) -> float:
        """To the league's rate, with both sides allowed for."""
        return prod(each.ratio for each in (self.attack, self.defence) if each)

    @property
    def is_ordinary(self) -> bool:
        return 1 / NOTABLE < self.ratio < NOTABLE

    @property
    def is_open(self) -> bool:
        first = self.traits[0]
        return first.ratio >= NOTABLE and first.league_rate * (self.ratio - 1) >= LEAST_GAP


@dataclass(frozen=True, slots=True)
class Duel:
    """A winger's dribbles and how often his marker is beaten, or both men's aerial duels won."""

    club: str  # The attacker's.
    attacker: PickedPlayer
    defender: PickedPlayer
    attacker_ratio: float  # To the usual player in his position.
    defender_ratio: float | None

    @property
    def is_aerial(self) -> bool:
        return self.attacker.slot.spot is Spot.ST

    @property
    def mismatch(self) -> float:
        """Above 1 if it favours the attacker."""
        theirs = self.defender_ratio or 1
        return self.attacker_ratio / theirs if self.is_aerial else self.attacker_ratio * theirs


@dataclass(frozen=True, slots=True)
class Threat:
    """The starter who is likeliest to score."""

    club: str
    pick: PickedPlayer
    expected_goals: float  # Per 90 minutes.
    shots: tuple[ShotKind, float] | None  # The kind of which he takes the largest share.


@dataclass(frozen=True, slots=True)
class Weakening:
    club: str
    players: tuple[Player, ...]  # The rest is about the first of them,
    spot: Spot
    stand_in: Player | None
    shots: tuple[ShotKind, float] | None  # The kind of which he takes the largest share.
    win_chances: tuple[float, float]  # The first club's: with this side's usual XI, and with this.
    harm: float  # That change, counted against this side.


@dataclass(frozen=True, slots=True)
class Promotion:
    """A club with too few Premier League matches to have traits."""

    club: str
    record: FormTally  # Last season's.


@dataclass(frozen=True, slots=True)
class Midfield:
    club: str  # The side that should have more of the ball, which comes first below.
    opponent: str
    players: tuple[int, int]
    possession: float

    @property
    def is_uneven(self) -> bool:
        return self.players[0] != self.players[1] or self.possession >= ONE_SIDED


TurningPoint = Route | Duel | Threat | Weakening | Promotion | Midfield


def turning_points(
    state: LeagueState, traits: LeagueTraits, forecast: Forecast, left_out: Sequence[Player] = ()
) -> list[TurningPoint]:
    """`left_out` are those whom the asker has taken out, so that their absence comes first.

    If a side's squad is unknown, they are just what stands out about the other, however little.
    """
    pairs = (forecast.club, forecast.opponent), (forecast.opponent, forecast.club)
    duels = (duel for pair in pairs for duel in _duels(traits, *pair))
    duel = max(duels, key=lambda each: each.mismatch, default=None)
    by_side = [
        [
            way
            for way in _ways_to_goal(state, traits, *pair)
            if not (duel and isinstance(way, Threat) and way.pick == duel.attacker)
        ]
        for pair in pairs
    ]
    absences = [_absence(state, traits, forecast, side, left_out) for side, _ in pairs]
    asked = [each for each in absences if each and each.players[0] in left_out]
    missed = (each for each in absences if each and each not in asked and each.harm >= TELLING)
    main = [
        *asked,
        *(ways[0] for ways in by_side if ways),
        duel,
        max(missed, key=lambda absence: absence.harm, default=None),
    ]
    points = [point for point in main if point][:MOST_POINTS]
    others = [way for ways in by_side for way in ways[1:]]
    points += [way for way in others if isinstance(way, Promotion)][: MOST_POINTS - len(points)]
    spare: list[TurningPoint] = [way for way in others if way not in points]
    if forecast.club.has_squad and forecast.opponent.has_squad:  # Else an average says nothing.
        overall = (_route(traits, *pair, ShotKind.ANY) for pair in pairs)
        spare += [route for route in overall if route and route.is_ordinary]
    if midfield := _midfield(forecast):
        spare.insert(0 if midfield.is_uneven else len(spare), midfield)
    return points + spare[: max(FEWEST_POINTS - len(points), 0)]


def _ways_to_goal(
    state: LeagueState, traits: LeagueTraits, side: SideForecast, other: SideForecast
) -> list[Route | Threat | Promotion]:
    """The most telling first: kinds of shot, then its shots as a whole, then its main threat."""
    routes = {kind: _route(traits, side, other, kind) for kind in ShotKind}
    overall = routes.pop(ShotKind.ANY)
    salience = {
        route: sum(map(traits.salience, route.traits))
        for route in routes.values()
        if route and route.is_open
    }
    ranked = sorted((r for r in salience if salience[r] > 0), key=lambda route: -salience[route])
    told = without_repeats([route.kind for route in ranked])
    ways: list[Route | Threat | Promotion] = [route for route in ranked if route.kind in told]
    record = state.scouting.promotion(side.club, state.season)
    if side.has_squad and record.played and not traits.matches(side.club):
        ways.append(Promotion(side.club, record))
    elif overall and not overall.is_ordinary:
        ways.append(overall)
    return [*ways, threat] if (threat := _threat(state, traits, side)) else ways


def _route(
    traits: LeagueTraits, side: SideForecast, other: SideForecast, kind: ShotKind
) -> Route | None:
    attack = traits.of(side.club, Phase.ATTACK, kind) if side.has_squad else None
    defence = traits.of(other.club, Phase.DEFENCE, kind) if other.has_squad else None
    if not attack or kind is ShotKind.ANY:
        return Route(side.club, kind, attack, defence) if attack or defence else None
    starters = {pick.player.code: pick for pick in side.lineup.picks}
    takers = []
    for code, share in traits.takers(side.club, kind).items():
        if code not in starters and share >= CARRIER:
            return None
        if code in starters and _is_main_taker(kind, share, starters[code].slot.spot):
            takers.append((starters[code].player, share))
    return Route(side.club, kind, attack, defence, next(iter(takers), None))


def _is_main_taker(kind: ShotKind, share: float, spot: Spot) -> bool:
    """On a flank he must also play there."""
    return share >= MAIN_TAKER and spot in FLANK_SPOTS.get(kind, (spot,))


def _speciality(
    traits: LeagueTraits, club: str, player: Player, spot: Spot
) -> tuple[ShotKind, float] | None:
    kinds = sorted(LASTING_KINDS[Phase.ATTACK])
    shares = ((kind, traits.takers(club, kind).get(player.code, 0)) for kind in kinds)
    main = (each for each in shares if _is_main_taker(*each, spot))
    return max(main, key=lambda each: each[1], default=None)


def _threat(state: LeagueState, traits: LeagueTraits, side: SideForecast) -> Threat | None:
    """None if we have hardly seen him, or if a less certain starter is the greater threat."""
    if not side.has_squad:
        return None
    pick = max(side.lineup.picks, key=lambda each: each.chance * each.goal_share)
    career = state.squads.career(pick.player.code)
    is_outdone = any(each.goal_share > pick.goal_share for each in side.lineup.picks)
    if career.nineties < KNOWN_NINETIES or is_outdone:
        return None
    shots = _speciality(traits, side.club, pick.player, pick.slot.spot)
    return Threat(side.club, pick, career.output[0], shots)


def _duels(traits: LeagueTraits, side: SideForecast, other: SideForecast) -> Iterator[Duel]:
    """Those in which the attacker stands out."""
    if not (side.has_squad and other.has_squad):
        return
    for attacker in side.lineup.picks:
        facing = MARKERS.get(attacker.slot.spot, ())
        ratio = traits.in_duels(attacker.player.code, attacker.slot.spot.position)
        if not ratio or ratio < NOTABLE:
            continue
        for defender in other.lineup.picks:
            if defender.slot.spot in facing and min(attacker.chance, defender.chance) >= LIKELY:
                theirs = traits.in_duels(defender.player.code, defender.slot.spot.position)
                duel = Duel(side.club, attacker, defender, ratio, theirs)
                if max(ratio, duel.mismatch) >= MISMATCH:
                    yield duel


def _absence(
    state: LeagueState,
    traits: LeagueTraits,
    forecast: Forecast,
    side: SideForecast,
    left_out: Sequence[Player],
) -> Weakening | None:
    is_first = side is forecast.club
    cause = Cause.LINEUP if is_first else Cause.OPPONENT_LINEUP
    driver = next((each for each in forecast.drivers if each.cause is cause), None)
    asked = [each for each in left_out if state.squads.career(each.code).club == side.club]
    if not (driver and (players := tuple(dict.fromkeys([*asked, *driver.players])))):
        return None
    spot = SPOTS[state.squads.career(players[0].code).spot_starts.argmax()]
    return Weakening(
        side.club,
        players[:MOST_NAMED],
        spot,
        _stand_in(state, side, spot),
        _speciality(traits, side.club, players[0], spot),
        (forecast.outcome.win - driver.effect, forecast.outcome.win),
        harm=-driver.effect if is_first else driver.effect,
    )


def _stand_in(state: LeagueState, side: SideForecast, spot: Spot) -> Player | None:
    usual = state.values.usual.get(side.club, {})
    there = [pick.player for pick in side.lineup.picks if pick.slot.spot is spot]
    newest = min(there, key=lambda player: usual.get(player.code, 0), default=None)
    return newest if newest and usual.get(newest.code, 0) < REGULAR else None


def _midfield(forecast: Forecast) -> Midfield | None:
    sides = [forecast.club, forecast.opponent]
    if not all(side.has_squad for side in sides):
        return None
    sides.sort(key=lambda side: -side.possession)
    more, less = (sum(map(_is_central, side.lineup.formation.slots)) for side in sides)
    return Midfield(sides[0].club, sides[1].club, (more, less), sides[0].possession)


def _is_central(slot: Slot) -> bool:
    is_tucked_in = slot.spot in (Spot.LM, Spot.RM) and abs(slot.across - 0.5) < TUCKED_IN
    return slot.spot.position in CENTRAL_MIDFIELD or is_tucked_in
