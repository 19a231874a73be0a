"""How each club makes and allows chances, and how players fare in duels, as far as it lasts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import log, sqrt
from weakref import WeakKeyDictionary

from inference.football.formations import Position
from inference.football.records import STATISTICS
from inference.football.scores import Floats
from inference.football.shots import ShotKind
from inference.forecast.roles import is_placed, own_position
from inference.predictor import Predictor
from inference.roles.profiles import PRIOR_MINUTES, Profile, usual_indices
from inference.state.form import SeasonForm
from inference.state.league import LeagueState
from inference.state.shots import ShotCounts, ShotTally

PRIOR_MATCHES = 19  # Of an average club, added to each club's own: half a season.
SUMMER_WEIGHT = 0.5  # Of matches that reach back into last season: squads and managers change.
FEWEST_MATCHES = 5  # With fewer, a club has no traits.
FEWEST_SHOTS = 8  # Of a kind, before a player's share of them means anything.
NOTABLE = 1.1  # The least ratio to the league's rate, after shrinking, that is worth telling.
LEAST_GAP = 0.2  # And the least difference from it, in shots a match.
# A strong side has more of every kind of shot. This much of that is discounted in choosing what to
# tell, so that what is particular to it comes first.
VOLUME_DISCOUNT = 0.5
# These are largely the same shots, so a side is told only one of them.
GOALMOUTH = {ShotKind.CORNER, ShotKind.THROW, ShotKind.HEADER, ShotKind.CLOSE}


class Phase(StrEnum):
    ATTACK = "attack"
    DEFENCE = "defence"


# Those in which each half of 2025-26 predicts the other: see training.evaluation.traits.
LASTING_KINDS = {
    Phase.ATTACK: set(ShotKind) - {ShotKind.FREE_KICK},
    Phase.DEFENCE: set(ShotKind) - {ShotKind.FREE_KICK, ShotKind.COUNTER, ShotKind.CLOSE},
}
DUEL_STATISTICS = {
    Position.WING: "dribbles",
    Position.WB: "dribbled_past",
    Position.FW: "aerials_won",
    Position.CB: "aerials_won",
}


@dataclass(frozen=True, slots=True)
class Trait:
    """How often a club takes, or allows, one kind of shot."""

    club: str
    phase: Phase
    kind: ShotKind
    rate: float  # A match, as it happened.
    goals: int
    league_rate: float
    ratio: float  # Of the two rates, once the club's is shrunk.
    from_top: int  # 1 for the club with the most,
    from_bottom: int  # and for the one with the fewest.

    @property
    def is_notable(self) -> bool:
        """Most clubs make little of throw-ins, so that is not."""
        is_far = abs(log(self.ratio)) >= log(NOTABLE)
        is_common = self.kind is ShotKind.THROW and self.ratio < 1
        return is_far and abs(self.ratio - 1) * self.league_rate >= LEAST_GAP and not is_common


def counts_in(tally: ShotTally, phase: Phase) -> ShotCounts:
    return tally.taken if phase is Phase.ATTACK else tally.allowed


def without_repeats(ranked: Sequence[ShotKind]) -> list[ShotKind]:
    """Keeps one of those in the goalmouth: the first that says how the ball gets there, if any."""
    goalmouth = sorted((kind for kind in ranked if kind in GOALMOUTH), key=ShotKind.CLOSE.__eq__)
    return [kind for kind in ranked if kind not in goalmouth[1:]]


def shrunk_rate(shots: float, matches: float, league_rate: float) -> float:
    return (shots + PRIOR_MATCHES * league_rate) / (matches + PRIOR_MATCHES)


def player_ratio(profile: Profile, statistic: str, usual: Floats) -> float:
    """His shrunk rate over that of the usual player in a position."""
    column = STATISTICS.index(statistic)
    return float(profile.estimate(usual)[column] ** 2 / (usual[column] or 1))


class LeagueTraits:
    """The Premier League's clubs, each over the seasons that describe it now."""

    def __init__(self, state: LeagueState) -> None:
        self._season, self._profiles = state.season, state.profiles
        # Relegated clubs count while others are judged on last season, or ranks would be untrue.
        spans = {club: state.scouting.span(club, state.season) for club in state.scouting.dossiers}
        self._spans = {club: span for club, span in spans.items() if _seen(span) >= FEWEST_MATCHES}
        first = min(filter(None, map(self.since, state.clubs)), default=state.season)
        self._spans = {club: span for club, span in self._spans.items() if span[-1].season >= first}
        league = [each for span in self._spans.values() for each in span]
        totals = {kind: _totals(league, Phase.ATTACK, kind) for kind in ShotKind}
        self._rates = {kind: shots / max(_seen(league), 1) for kind, (shots, _) in totals.items()}
        self._goals = {kind: goals / max(_seen(league), 1) for kind, (_, goals) in totals.items()}
        self._traits = {
            (trait.club, phase, kind): trait
            for phase, kinds in LASTING_KINDS.items()
            for kind in kinds
            for trait in self._measure(phase, kind)
        }
        peers = defaultdict(list)
        for career in (each for club in state.clubs for each in state.squads.of(club)):
            if is_placed(career):
                peers[own_position(career)].append(state.profiles.of(career.player.code))
        self._usual = {position: usual_indices(each) for position, each in peers.items()}

    def matches(self, club: str) -> int:
        """Those behind its traits."""
        return _seen(self._spans.get(club, ()))

    def since(self, club: str) -> int | None:
        return next((each.season for each in self._spans.get(club, ()) if each.shots.matches), None)

    def of(self, club: str, phase: Phase, kind: ShotKind) -> Trait | None:
        """None if we have seen too little of the club, or if that kind of trait does not last."""
        return self._traits.get((club, phase, kind))

    def in_duels(self, player: int, position: Position) -> float | None:
        """His ratio in the position's statistic of duels, if it has one and we know him."""
        statistic, profile = DUEL_STATISTICS.get(position), self._profiles.of(player)
        if not statistic or position not in self._usual:
            return None
        is_known = profile.minutes[STATISTICS.index(statistic)] >= PRIOR_MINUTES
        return player_ratio(profile, statistic, self._usual[position]) if is_known else None

    def salience(self, trait: Trait) -> float:
        """Above 0 if the club stands out for more of these; more so where they bring goals."""
        overall = self.of(trait.club, trait.phase, ShotKind.ANY)
        volume = log(overall.ratio) if overall else 0
        return sqrt(self._goals[trait.kind]) * (log(trait.ratio) - VOLUME_DISCOUNT * volume)

    def standing_out(self, club: str, phase: Phase) -> list[Trait]:
        """The kinds of shot in which it is notably high or low, the most telling first."""
        traits = (self.of(club, phase, kind) for kind in ShotKind if kind is not ShotKind.ANY)
        notable = [each for each in traits if each and each.is_notable]
        notable.sort(key=lambda each: -abs(self.salience(each)))
        told = without_repeats([each.kind for each in notable])
        return [each for each in notable if each.kind in told]

    def takers(self, club: str, kind: ShotKind) -> dict[int, float]:
        """Each player's share of the club's shots of this kind, the largest first."""
        span = self._spans.get(club, ())
        total, _ = _totals(span, Phase.ATTACK, kind)
        shots = sum((Counter(each.shots.takers.get(kind, {})) for each in span), Counter[int]())
        return {code: count / total for code, count in shots.most_common() if count >= FEWEST_SHOTS}

    def _measure(self, phase: Phase, kind: ShotKind) -> Iterator[Trait]:
        league_rate = self._rates[kind]
        totals = {club: _totals(span, phase, kind) for club, span in self._spans.items()}
        rates = {club: shots / self.matches(club) for club, (shots, _) in totals.items()}
        for club, (shots, goals) in totals.items() if league_rate else ():
            weight = SUMMER_WEIGHT if self._spans[club][0].season < self._season else 1
            yield Trait(
                club,
                phase,
                kind,
                rates[club],
                goals,
                league_rate,
                shrunk_rate(weight * shots, weight * self.matches(club), league_rate) / league_rate,
                from_top=1 + sum(other > rates[club] for other in rates.values()),
                from_bottom=1 + sum(other < rates[club] for other in rates.values()),
            )


_MEASURED: WeakKeyDictionary[Predictor, LeagueTraits] = WeakKeyDictionary()


def league_traits(predictor: Predictor) -> LeagueTraits:
    """Measured once for each predictor, which never changes."""
    if predictor not in _MEASURED:
        _MEASURED[predictor] = LeagueTraits(predictor.state)
    return _MEASURED[predictor]


def _seen(span: Sequence[SeasonForm]) -> int:
    return sum(each.shots.matches for each in span)


def _totals(span: Sequence[SeasonForm], phase: Phase, kind: ShotKind) -> tuple[int, int]:
    """Shots, and goals."""
    shots = goals = 0
    for each in span:
        counts = counts_in(each.shots, phase)
        shots += counts.shots.get(kind, 0)
        goals += counts.goals.get(kind, 0)
    return shots, goals
