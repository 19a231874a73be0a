"""Who will win from each moment of a match, and how often each side must score to get there.

A standing is a score and which side, if either, is a man up. Goals first arrive at plain rates,
which depend only on the clock and the men; weighting each final score by (forecast chance / plain
chance) and working backwards (Doob's h-transform) then gives rates whose final scores are exactly
the forecast's. A simulation plays by those rates, and a real match is read from the same table.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from inference.commentary.actions import Action
from inference.football.events import MatchEvent, Minute, count_by_side, goals_in, red_cards_in
from inference.football.live import LiveMatch, Period
from inference.football.records import Outcome
from inference.football.scores import GOAL_COUNTS, MATCH_MINUTES, REGIONS, Floats, ScoreGrid
from inference.simulator.chain import Effect, Indices
from inference.simulator.parameters import (
    HALF_MINUTES,
    OVERRUN,
    MatchParameters,
    StoppageParameters,
    load_parameters,
)

PERIODS = 100  # At most one goal or red card falls in each.
HALF_TIME = PERIODS // 2
# Home a man down, level or a man up; home goals; away goals.
STANDINGS_SHAPE = (3, len(GOAL_COUNTS), len(GOAL_COUNTS))
START = int(np.ravel_multi_index((1, 0, 0), STANDINGS_SHAPE))
MEN, HOME_GOALS, AWAY_GOALS = np.indices(STANDINGS_SHAPE).reshape(len(STANDINGS_SHAPE), -1)
CHANGES = {
    Effect.HOME_GOAL: (MEN, HOME_GOALS + 1, AWAY_GOALS),
    Effect.AWAY_GOAL: (MEN, HOME_GOALS, AWAY_GOALS + 1),
    Effect.HOME_RED: (MEN - 1, HOME_GOALS, AWAY_GOALS),
    Effect.AWAY_RED: (MEN + 1, HOME_GOALS, AWAY_GOALS),
    Effect.NOTHING: (MEN, HOME_GOALS, AWAY_GOALS),
}
SUCCESSORS: Indices = np.array(
    [np.ravel_multi_index(CHANGES[effect], STANDINGS_SHAPE, mode="clip") for effect in Effect]
)
SCORING = [Effect.HOME_GOAL, Effect.AWAY_GOAL]
TINY = 1e-30  # Keeps a score that the forecast rules out from dividing by zero.
FIRST_HALF_SHARE = 0.448  # Of the Premier League's goals, from 2010-11 to 2022-23.
# Each period's scoring, against the average. It rises in the straight line that gives that share.
TEMPO = 1 + 8 * (0.5 - FIRST_HALF_SHARE) * ((np.arange(PERIODS) + 0.5) / PERIODS - 0.5)
LEAST_LEFT = 0.5  # Minutes: until the whistle, there is time for a goal.


@dataclass(frozen=True, eq=False)
class Outlook:
    outcomes: Floats  # By period (and full time), standing, and home win, draw or loss.
    scoring: Floats  # Goals per match, by period, side and standing.


def look_ahead(grid: ScoreGrid, red_cards: Floats, stoppages: StoppageParameters) -> Outlook:
    plain = _plain_chances(grid, red_cards, stoppages)
    values = np.empty((PERIODS + 1, len(REGIONS), len(MEN)))
    values[PERIODS] = (REGIONS * _weights(grid, plain))[:, HOME_GOALS, AWAY_GOALS]
    for period in reversed(range(PERIODS)):
        following = values[period + 1].take(SUCCESSORS, axis=1)
        np.einsum("es,oes->os", plain[period], following, out=values[period])
    worth = values.sum(axis=1, keepdims=True)
    pull = worth[1:, 0].take(SUCCESSORS[SCORING], axis=1) / worth[:-1]
    return Outlook((values / worth).swapaxes(1, 2), PERIODS * plain.take(SCORING, axis=1) * pull)


def _plain_chances(grid: ScoreGrid, red_cards: Floats, stoppages: StoppageParameters) -> Floats:
    """By period, effect and standing."""
    home, away = grid.expected_goals
    by_men = np.array([stoppages.scoring_a_man_down, 1, stoppages.scoring_a_man_up])
    rates = np.array([home * by_men[MEN], away * by_men[::-1][MEN]]) / PERIODS
    rates *= np.less([HOME_GOALS, AWAY_GOALS], GOAL_COUNTS[-1])  # The grid ends there.
    paced, steady = np.zeros((2, *SUCCESSORS.shape))
    paced[SCORING] = rates
    steady[[Effect.HOME_RED, Effect.AWAY_RED]] = red_cards[:, None] / PERIODS
    paced[Effect.NOTHING], steady[Effect.NOTHING] = -paced.sum(axis=0), 1 - steady.sum(axis=0)
    chances: Floats = np.multiply.outer(TEMPO, paced)
    chances += steady
    return chances


def _weights(grid: ScoreGrid, plain: Floats) -> Floats:
    return (grid.chances + TINY) / (_final_scores(plain, START) + TINY)


def _final_scores(plain: Floats, standing: int) -> Floats:
    """After the periods that are given."""
    standings = (np.arange(len(MEN)) == standing).astype(float)
    for chances in plain:
        standings = np.bincount(SUCCESSORS.ravel(), (chances * standings).ravel())
    scores: Floats = standings.reshape(STANDINGS_SHAPE).sum(axis=0)
    return scores


class ChancesInPlay:
    """A real match's chances after 90 minutes, from any point of it. Points count periods."""

    def __init__(self, grid: ScoreGrid, parameters: MatchParameters) -> None:
        self._stoppages = parameters.stoppages
        self._outcomes = look_ahead(grid, _usual_red_cards(parameters), self._stoppages).outcomes

    def now(self, match: LiveMatch) -> Outcome:
        return self.at(self.point_reached(match), match.events)

    def point_reached(self, match: LiveMatch) -> float:
        return _point_reached(match, self._stoppages)

    def point_of(self, minute: Minute) -> float:
        return _point_of(minute, self._stoppages)

    def after(self, minute: Minute, events: Iterable[MatchEvent]) -> Outcome:
        """During this minute, had just these goals and red cards happened."""
        return self.at(self.point_of(minute), events)

    def at(self, point: float, events: Iterable[MatchEvent]) -> Outcome:
        period = min(int(point), PERIODS - 1)
        before, after = self._outcomes[period : period + 2, _standing(events)]
        return Outcome(*(before + (point - period) * (after - before)).tolist())

    def path(self, points: Floats, events: Sequence[MatchEvent]) -> Floats:
        """The outcome at each point, given the events up to it."""
        timed = [(self.point_of(each.minute), each) for each in events if each.minute]
        return np.array(
            [self.at(point, [each for at, each in timed if at <= point]) for point in points]
        )


def grid_now(
    grid: ScoreGrid, match: LiveMatch, parameters: MatchParameters | None = None
) -> ScoreGrid:
    """The scores after 90 minutes, from the forecast's and the match so far; home side first."""
    parameters = parameters or load_parameters()
    plain = _plain_chances(grid, _usual_red_cards(parameters), parameters.stoppages)
    weights, point = _weights(grid, plain), _point_reached(match, parameters.stoppages)
    period = min(int(point), PERIODS - 1)
    before, after = (
        _final_scores(plain[start:], _standing(match.events)) * weights
        for start in (period, period + 1)
    )
    share = point - period
    return ScoreGrid((1 - share) * before / before.sum() + share * after / after.sum())


def _point_reached(match: LiveMatch, stoppages: StoppageParameters) -> float:
    if match.period in (Period.FIRST_HALF, Period.SECOND_HALF):
        return _point_of(match.minute, stoppages)
    return {Period.BEFORE: 0, Period.HALF_TIME: HALF_TIME}.get(match.period, PERIODS)


def _point_of(minute: Minute, stoppages: StoppageParameters) -> float:
    """The middle of a minute."""
    if minute.regular > MATCH_MINUTES:
        return PERIODS
    half = int(minute.regular > HALF_MINUTES)
    shares = _shares_played(stoppages.added_minutes[half])
    into_half = minute.regular + minute.added - half * HALF_MINUTES
    return HALF_TIME * (half + float(shares.take(into_half, mode="clip")))


@cache
def _shares_played(added_minutes: tuple[int, ...]) -> Floats:
    """Of a half, by minute. It is as long as those were, on average, that lasted so far."""
    lengths = HALF_MINUTES + np.arange(len(added_minutes)) + OVERRUN
    played = np.maximum(np.arange(lengths[-1] + 1) - 0.5, 0)
    left = lengths - played[:, None]
    lasting = np.array(added_minutes) * (left > 0)
    expected = (lasting * left).sum(axis=1) / np.maximum(lasting.sum(axis=1), 1)
    # A few very long halves must not turn the clock back.
    return np.maximum.accumulate(played / (played + np.maximum(expected, LEAST_LEFT)))


def _standing(events: Iterable[MatchEvent]) -> int:
    normal = [each for each in events if not (each.minute and each.minute.regular > MATCH_MINUTES)]
    home_off, away_off = count_by_side(red_cards_in(normal))
    score = np.array(count_by_side(goals_in(normal)))
    score -= min(score.min(), max(score.max() - GOAL_COUNTS[-1], 0))  # A rout keeps its margin.
    return int(np.ravel_multi_index((1 + away_off - home_off, *score), STANDINGS_SHAPE, "clip"))


def _usual_red_cards(parameters: MatchParameters) -> Floats:
    """For each side, in a match."""
    play = parameters.play
    shown = sum(
        each.times for each in play.transitions if each.transition.action is Action.RED_CARD
    )
    return np.full(2, shown / play.matches / 2)
