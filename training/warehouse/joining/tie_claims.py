"""Checks what each source claims of the league's clubs' cup ties, and finds which are one match."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Self

import msgspec

from inference.football.clubs import CLUBS
from inference.football.records import MatchStatus
from inference.football.ties import STAGES, TieStage, stage_of
from training.sources import fpl_core, openfootball, premier_league
from training.sources.tables import CupResultRow, SideFigures, TieRow, Visit
from training.warehouse.joining.claims import Pairing, SourceClaim, is_premature
from training.warehouse.joining.season import SeasonRows
from training.warehouse.store import Warehouse

SOURCES = (premier_league.NAME, openfootball.NAME, fpl_core.NAME)  # The surest of hosts first.
GUESTS_FIRST = 2025  # In that season FPL-Core has every tie's guests in its hosts' columns.
MIDWEEK = timedelta(days=3)  # Before the gameweek under which a tie is filed.
ASTRAY = timedelta(days=28)  # Further from its gameweek, a date is the clubs' earlier meeting's.
UNDECIDED = "To be decided"


@dataclass(frozen=True, slots=True)
class TieClaim(SourceClaim):
    row: TieRow
    around: datetime | None  # Its kick-off or, failing that, a guess from its gameweek.
    candidates: tuple[str, ...] | None = None
    is_reused: bool = False  # Its row was an earlier meeting's, whose line-ups it keeps.

    @property
    def stage(self) -> TieStage | None:
        if self.row.competition in STAGES and self.around:
            return stage_of(str(self.row.competition), self.around, self.row.stage)
        return None

    @property
    def rank(self) -> int:
        return SOURCES.index(self.source)

    def flipped(self) -> Self:
        row = msgspec.structs.replace(
            self.row,
            figures=self.row.figures and self.row.figures[::-1],
            shoot_out=self.row.shoot_out and self.row.shoot_out[::-1],
        )
        return replace(self, row=row, pairing=self.pairing[::-1])


@dataclass(frozen=True, slots=True)
class ClaimedTie:
    """Two clubs' one match, or two legs, each with at most one claim from each source."""

    stage: TieStage | None
    matches: dict[Pairing, dict[str, TieClaim]]


class TieClaims:
    def __init__(self, warehouse: Warehouse, rows: SeasonRows) -> None:
        self._rows = rows
        self._note = rows.claims.note
        self._members = set(rows.clubs.values())
        kickoffs = defaultdict(list)
        for game in rows.games.values():
            kickoffs[game.gameweek].append(game.kickoff)
        self._deadlines = {
            week: fpl_core.deadline(times) for week, times in kickoffs.items() if week
        }
        listed = list(warehouse.rows_with_visits(TieRow, rows.season))
        results = warehouse.rows_with_visits(CupResultRow, rows.season) if self._members else ()
        listed += [(visit, _as_tie(row)) for visit, row in results]
        claims = _one_for_each_serial(self._sound(self._claim(*each) for each in listed))
        claims.sort(key=lambda claim: claim.rank)
        self.unnamed = [claim for claim in claims if claim.row.competition not in STAGES]
        known = [claim for claim in claims if claim.row.competition in STAGES]
        self.ties = list(self._grouped(self._still_open(list(self._one_a_day(known)))))

    def _claim(self, visit: Visit, row: TieRow) -> TieClaim:
        sides = self._sides(row)
        home, away = (" or ".join(side) or UNDECIDED for side in sides)
        candidates = next((side for side in sides if len(side) != 1), None)
        deadline = self._deadlines.get(row.gameweek or 0)
        is_reused = bool(deadline and row.kickoff and abs(row.kickoff - deadline) > ASTRAY)
        if is_reused:
            row = msgspec.structs.replace(row, kickoff=None)
        around = row.kickoff or (deadline - MIDWEEK if deadline else None)
        claim = TieClaim(row, visit, (home, away), row.status, around, candidates, is_reused)
        is_backwards = (visit.source, row.season) == (fpl_core.NAME, GUESTS_FIRST)
        return claim.flipped() if is_backwards else claim

    def _sides(self, row: TieRow) -> Sequence[tuple[str, ...]]:
        """FPL-Core's codes say who is at home; its names may be in either order."""
        coded = [self._rows.clubs.get(code) for code in row.club_codes]
        is_reversed = any(
            (club,) == side for club, side in zip(coded, row.sides[::-1], strict=True)
        )
        named = row.sides[::-1] if is_reversed else row.sides
        return [(club,) if club else side for club, side in zip(coded, named, strict=True)]

    def _sound(self, claims: Iterable[TieClaim]) -> Iterator[TieClaim]:
        for claim in claims:
            if self._members.isdisjoint(claim.pairing):
                continue
            if claim.pairing[0] == claim.pairing[1]:
                self._note(claim, "a club cannot play itself")
            elif not is_premature(claim.row, claim.file):
                yield claim
            elif claim.source != openfootball.NAME:  # Which lists only results.
                self._note(claim, "its result is dated in the future")
                yield replace(claim, status=MatchStatus.SCHEDULED)

    def _one_a_day(self, claims: Sequence[TieClaim]) -> Iterator[TieClaim]:
        """A club has one tie a day, which joins a strange spelling or an undecided side to it."""
        best: dict[tuple[str, str | None, date], TieClaim] = {}
        for claim in sorted(claims, key=_vagueness):
            for club in self._members.intersection(claim.pairing):
                if claim.day:
                    best.setdefault((club, claim.row.competition, claim.day), claim)
        for claim in claims:
            keys = ((club, claim.row.competition, claim.day or date.min) for club in claim.pairing)
            rivals = (best[key] for key in keys if key in best)
            rival = next((each for each in rivals if {*each.pairing} != {*claim.pairing}), None)
            if rival is None:
                yield claim
            elif _strange(claim):
                (other,) = set(rival.pairing) - set(claim.pairing)
                home, away = (club if club in rival.pairing else other for club in claim.pairing)
                yield replace(claim, pairing=(home, away), candidates=rival.candidates)
            else:
                self._note(claim, f"that day’s match was {' v '.join(rival.pairing)}")

    def _still_open(self, claims: Sequence[TieClaim]) -> Iterator[TieClaim]:
        """A source may keep its row for an undecided tie after it has added the decided one."""

        def places(claim: TieClaim) -> set[tuple[object, ...]]:
            clubs = self._members.intersection(claim.pairing)
            return {(club, claim.row.competition, claim.stage) for club in clubs}

        decided = set().union(*(places(claim) for claim in claims if claim.candidates is None))
        return (each for each in claims if each.candidates is None or not places(each) & decided)

    def _grouped(self, claims: Iterable[TieClaim]) -> Iterator[ClaimedTie]:
        groups = defaultdict(list)
        for claim in claims:
            meeting = claim.stage.meeting if claim.stage else 1
            groups[claim.row.competition, meeting, frozenset(claim.pairing)].append(claim)
        for group in groups.values():
            stage = next(filter(None, (claim.stage for claim in group)), None)
            matches: dict[Pairing, dict[str, TieClaim]] = defaultdict(dict)
            for claim in sorted(_oriented(group, stage), key=_merit, reverse=True):
                kept = matches[claim.pairing].setdefault(claim.source, claim)
                if claim.is_result and claim.day != kept.day:
                    self._note(claim, "it has another result for that match")
            yield ClaimedTie(stage, matches)


def _as_tie(row: CupResultRow) -> TieRow:
    """Its score is that after 90 minutes."""
    home, away = row.clubs
    return TieRow(
        row.season,
        row.competition,
        home,
        away,
        row.kickoff,
        MatchStatus.FINISHED,
        (SideFigures(row.score[0]), SideFigures(row.score[1])),
        has_time=False,
        sides=((home,), (away,)),
        shoot_out=row.shoot_out,
    )


def _strange(claim: TieClaim) -> bool:
    return any(club not in CLUBS for club in claim.pairing)


def _vagueness(claim: TieClaim) -> tuple[bool, bool, bool]:
    return claim.candidates is not None, claim.candidates == (), _strange(claim)


def _merit(claim: TieClaim) -> tuple[bool, bool, bool]:
    return claim.is_result, claim.candidates is None, claim.day is not None


def _one_for_each_serial(claims: Iterable[TieClaim]) -> list[TieClaim]:
    """FPL-Core gives a tie a new row whenever its clubs' names or their order change."""
    copies = defaultdict(list)
    for place, claim in enumerate(claims):
        copies[claim.row.serial or place].append(claim)
    return [max(each, key=_merit) for each in copies.values()]


def _oriented(claims: Sequence[TieClaim], stage: TieStage | None) -> Iterator[TieClaim]:
    """The surest claim about a match says who hosts it. Two legs are told apart by their days."""
    is_single = stage is not None and stage.legs == 1
    for claim in claims:
        surest = next(
            each
            for each in claims
            if is_single or each is claim or claim.day == each.day is not None
        )
        yield claim if claim.pairing == surest.pairing else claim.flipped()
