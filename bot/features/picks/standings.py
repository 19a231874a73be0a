"""Marks a league's picks against the match record, and ranks its members beside Touchline."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.features.picks.cards import Game, Integers, Picks
from bot.features.picks.opponent import BOT_NAME, Opponent
from inference.football.formations import PLAYERS
from inference.football.pick_points import EXACT_POINTS, pick_points

NO_MARK = -1
FULL_MARKS = {Game.SCORE: EXACT_POINTS, Game.ELEVEN: PLAYERS}


@dataclass(frozen=True, slots=True)
class TableRow:
    place: int  # Shared by those who are level on points and on exact answers.
    member: int | None  # None for Touchline.
    name: str
    points: int
    exact: int
    picked: int  # Matches that have been settled.
    lead: int  # In points over Touchline, on those of them that it picked too.

    @property
    def is_bot(self) -> bool:
        return self.member is None


class Marks(NamedTuple):
    """A question is a match, or in Name the XI one side of it."""

    question: Integers  # By pick.
    points: Integers  # By pick; anything, until its question is settled.
    is_settled: NDArray[np.bool_]  # By question.
    bot_points: Integers  # By question, or NO_MARK.


class PicksTable:
    """Touchline plays the matches that anyone in the league picked, and is the last of its rows."""

    def __init__(self, picks: Picks, game: Game, opponent: Opponent) -> None:
        self.game = game
        marks = (_mark_scores if game is Game.SCORE else _mark_elevens)(picks, opponent)
        bounds = picks.who.searchsorted(np.arange(len(picks.members) + 1, dtype=picks.who.dtype))
        playing = bounds[:-1] < bounds[1:]
        starts = bounds[:-1][playing]  # Of each member's picks.
        self._members: list[int | None] = [*compress(picks.members, playing.tolist()), None]
        self._names = [*compress(picks.names, playing.tolist()), BOT_NAME]

        is_asked = np.bincount(marks.question, minlength=len(marks.is_settled)) > 0
        self.settled = int((is_asked & marks.is_settled).sum())
        ours = marks.bot_points[is_asked & (marks.bot_points != NO_MARK)]
        rival, is_settled = marks.bot_points[marks.question], marks.is_settled[marks.question]
        points = marks.points * is_settled

        def totals(by_pick: NDArray[np.generic], bot: int) -> Integers:
            return np.append(np.add.reduceat(by_pick, starts, dtype=np.int32), bot)

        self._points = totals(points, ours.sum())
        self._exact = totals(points == FULL_MARKS[game], (ours == FULL_MARKS[game]).sum())
        self._picked = totals(is_settled, len(ours))
        self._lead = totals((points - rival) * (rival != NO_MARK), 0)
        self._order = np.lexsort((-self._lead, -self._exact, -self._points))

    @property
    def size(self) -> int:
        """In members."""
        return len(self._members) - 1

    @property
    def ahead_of_bot(self) -> int:
        return int((self._lead > 0).sum())

    def top(self, count: int) -> list[TableRow]:
        return [self._row(each) for each in self._order[:count].tolist()]

    def row_of(self, member: int | None) -> TableRow | None:
        return self._row(self._members.index(member)) if member in self._members else None

    def leaders(self, most: int) -> tuple[list[TableRow], int]:
        """Some of the members who are first among members, and how many such there are."""
        members = self._order[self._order != self.size]
        points, exact = self._points[members], self._exact[members]
        level = members[(points == points[:1]) & (exact == exact[:1])]
        return [self._row(each) for each in level[:most].tolist()], len(level)

    def best_against_bot(self) -> TableRow | None:
        """The member with the biggest lead, if anyone has one."""
        best = int(self._order[self._lead[self._order].argmax()])
        return self._row(best) if self._lead[best] > 0 else None

    def _row(self, index: int) -> TableRow:
        points, exact = self._points[index], self._exact[index]
        is_above = (self._points > points) | ((self._points == points) & (self._exact > exact))
        figures = map(int, (points, exact, self._picked[index], self._lead[index]))
        return TableRow(1 + int(is_above.sum()), self._members[index], self._names[index], *figures)


def _mark_scores(picks: Picks, opponent: Opponent) -> Marks:
    count = len(picks.fixtures)
    finals, bot_picks = np.zeros((2, count, 2), np.int16)
    is_settled, has_bot_pick = np.zeros((2, count), bool)
    for place, fixture in enumerate(picks.fixtures):
        if final := fixture.score_after_90:
            finals[place], is_settled[place] = final, True
            if ours := opponent.score(fixture):
                bot_picks[place], has_bot_pick[place] = ours, True
    bot_points = np.where(has_bot_pick, pick_points(bot_picks, finals), np.int8(NO_MARK))
    points = pick_points(picks.answer, finals.take(picks.match, axis=0))
    return Marks(picks.match, points, is_settled, bot_points)


def _mark_elevens(picks: Picks, opponent: Opponent) -> Marks:
    sides = [(fixture, side) for fixture in picks.fixtures for side in range(2)]
    question = 2 * picks.match + picks.answer[:, 0]
    sheets = np.zeros((len(sides), PLAYERS), np.int32)
    bot_points = np.full(len(sides), NO_MARK, np.int8)
    for place in np.unique(question).tolist():
        fixture, side = sides[place]
        if starters := fixture.starters(side):
            sheets[place] = starters
            if ours := opponent.eleven(fixture, side):
                bot_points[place] = sum(player.code in starters for player in ours)
    named = sum((picks.answer[:, 1:] == column[question, None]).sum(axis=1) for column in sheets.T)
    return Marks(question, np.asarray(named), sheets[:, 0] != 0, bot_points)
