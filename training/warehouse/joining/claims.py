"""Checks what each source claims of a season's matches, and leaves at most one claim for each.

Every check looks only at what the sources say now, so none can outlast the fault that it met.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from inference.football.clubs import CLUBS
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE, Format
from inference.football.records import MatchStatus
from training.fetch import short_address
from training.sources import football_data, fpl_core
from training.sources.reading import LONGEST_QUOTE
from training.sources.tables import ClubRow, MatchRow, Visit
from training.warehouse.joining.members import members_of
from training.warehouse.store import Warehouse

Pairing = tuple[str, str]  # Home and away, which in one season's leagues identify a match.

LEAGUES = sorted(
    (each for each in COMPETITIONS.values() if each.format is Format.LEAGUE),
    key=lambda league: league.tier,
)
SHORTEST_MATCH = timedelta(minutes=90)
WITNESSES = 2  # Separate signs that a club's code is one of the league's.


@dataclass(frozen=True, slots=True)
class SourceClaim:
    """A source's row, with what we take it to say."""

    row: MatchRow
    file: Visit
    pairing: Pairing
    status: MatchStatus

    @property
    def source(self) -> str:
        return self.file.source

    @property
    def kickoff(self) -> datetime | None:
        return self.row.kickoff

    @property
    def day(self) -> date | None:
        """That on which it is, or was, played."""
        return self.kickoff.date() if self.kickoff and not self.status.is_off else None

    @property
    def is_result(self) -> bool:
        return self.status is MatchStatus.FINISHED


class SeasonClaims:
    def __init__(self, warehouse: Warehouse, season: int) -> None:
        self.set_aside: list[str] = []
        claims = [
            SourceClaim(row, visit, (row.home, row.away), row.status)
            for visit, row in warehouse.rows_with_visits(MatchRow, season)
        ]
        self.clubs = self._clubs_by_code(warehouse.rows_with_visits(ClubRow, season), claims)
        claims = list(self._among_members([self._by_code(claim) for claim in claims]))
        claims = list(self._without_clashes(list(self._not_from_the_future(claims))))
        self.by_match: dict[Pairing, dict[str, SourceClaim]] = defaultdict(dict)  # Then by source.
        for claim in self._with_postponements(list(self._one_for_each_source(claims))):
            self.by_match[claim.pairing][claim.source] = claim

    def note(self, claim: SourceClaim, reason: str) -> None:
        self.set_aside.append(objection(claim.file, claim.pairing, reason))

    def _clubs_by_code(
        self, listed: Iterable[tuple[Visit, ClubRow]], claims: Sequence[SourceClaim]
    ) -> dict[int | None, str]:
        """FPL-Core names a club in its list and in its matches' ids; either may be wrong."""
        in_list = {row.code: (visit, row.club) for visit, row in listed}
        in_ids: dict[int, Counter[str]] = defaultdict(Counter)
        elsewhere: set[str] = set()
        for claim in claims:
            for code, club in zip(claim.row.club_codes, claim.pairing, strict=True):
                if code is not None:
                    in_ids[code][club] += 1
                elif claim.row.competition == PREMIER_LEAGUE.key:
                    elsewhere.add(club)
        clubs: dict[int | None, str] = {}
        for code in sorted(in_list.keys() | in_ids.keys()) if in_ids else ():
            visit, written = in_list.get(code, (None, ""))
            usual = max(in_ids[code], key=in_ids[code].__getitem__, default="")
            names = [usual, written] if usual in CLUBS else [written, usual]
            club = max(names, key=lambda name: (name in elsewhere, name in CLUBS, bool(name)))
            if club and bool(visit) + in_ids[code].total() + (club in elsewhere) >= WITNESSES:
                clubs[code] = club
            if visit and clubs.get(code) != written:
                stray = f"lists {written[:LONGEST_QUOTE]}, a club that no match bears out"
                self.set_aside.append(f"{short_address(visit.url)} {stray}.")
        return clubs

    def _by_code(self, claim: SourceClaim) -> SourceClaim:
        if claim.row.club_codes == (None, None):
            return claim
        home, away = (self.clubs.get(code, f"club {code}") for code in claim.row.club_codes)
        return replace(claim, pairing=(home, away))

    def _among_members(self, claims: Sequence[SourceClaim]) -> Iterator[SourceClaim]:
        taken: set[str] = set()
        for league in LEAGUES:
            own = [claim for claim in claims if claim.row.competition == league.key]
            is_listed = league is PREMIER_LEAGUE and self.clubs
            named = (club for claim in own for club in claim.pairing)
            members = set(self.clubs.values()) if is_listed else members_of(league, named, taken)
            taken |= members
            for claim in own:
                if strangers := [club for club in claim.pairing if club not in members]:
                    self.note(
                        claim, f"{strangers[0][:LONGEST_QUOTE]} is not in {league.in_a_sentence}"
                    )
                elif claim.pairing[0] == claim.pairing[1]:
                    self.note(claim, "a club cannot play itself")
                else:
                    yield claim

    def _not_from_the_future(self, claims: Iterable[SourceClaim]) -> Iterator[SourceClaim]:
        for claim in claims:
            if is_premature(claim.row, claim.file):
                self.note(claim, "its result is dated in the future")
                if claim.source != football_data.NAME:  # The others list coming matches too.
                    yield replace(claim, status=MatchStatus.SCHEDULED)
            else:
                yield claim

    def _without_clashes(self, claims: Sequence[SourceClaim]) -> Iterator[SourceClaim]:
        """A club plays once a day, which finds a result with its clubs reversed or mistaken."""
        days: dict[Pairing, dict[date, set[str]]] = defaultdict(lambda: defaultdict(set))
        diaries: dict[tuple[str, date], set[Pairing]] = defaultdict(set)
        for claim in claims:
            if day := claim.day:
                days[claim.pairing][day].add(claim.source)
                for club in claim.pairing:
                    diaries[club, day].add(claim.pairing)

        def support(pairing: Pairing, day: date) -> tuple[int, bool]:
            """The sources that put it on that day, and whether nothing puts it on another."""
            return len(days[pairing][day]), len(days[pairing]) == 1

        for claim in claims:
            if claim.is_result and (day := claim.day):
                home, away = claim.pairing
                rivals = sorted(diaries[home, day] | diaries[away, day])
                best = max(rivals, key=lambda rival: support(rival, day))
                if support(best, day) > support(claim.pairing, day):
                    self.note(claim, f"that day’s match was {' v '.join(best)}")
                    continue
            yield claim

    def _one_for_each_source(self, claims: Iterable[SourceClaim]) -> Iterator[SourceClaim]:
        """A rearranged match is often listed twice for a while, so only two results are a fault."""
        matches: dict[Pairing, list[SourceClaim]] = defaultdict(list)
        for claim in claims:
            matches[claim.pairing].append(claim)
        for all_claims in matches.values():
            for source in dict.fromkeys(claim.source for claim in all_claims):
                copies = [claim for claim in all_claims if claim.source == source]
                best = _likeliest(
                    copies, {each.day for each in all_claims if each.source != source}
                )
                for copy in copies:
                    if copy.is_result and copy.day != best.day:
                        self.note(copy, "it has another result for that match")
                yield best

    def _with_postponements(self, claims: Sequence[SourceClaim]) -> list[SourceClaim]:
        """FPL-Core postpones a match by blanking its kick-off, but has also blanked them all."""
        coming = [each for each in claims if each.source == fpl_core.NAME and not each.is_result]
        blank = [claim for claim in coming if claim.kickoff is None]
        if 2 * len(blank) > max(len(coming), 2):
            self.set_aside.append(f"{fpl_core.NAME} gives no kick-off for {len(blank)} matches.")
            return list(claims)
        sizes = Counter(each.row.gameweek for each in claims if each.source == fpl_core.NAME)
        blanks = Counter(claim.row.gameweek for claim in blank)
        alone = {
            claim.pairing
            for claim in blank
            if (week := claim.row.gameweek) is None or 2 * blanks[week] <= sizes[week]
        }
        return [
            replace(claim, status=MatchStatus.POSTPONED)
            if claim.source == fpl_core.NAME and claim.pairing in alone
            else claim
            for claim in claims
        ]


def is_premature(row: MatchRow, file: Visit) -> bool:
    """Whether it gives a result for a match that could not have ended when it was read."""
    return bool(row.figures) and is_too_soon(row.kickoff, file)


def is_too_soon(kickoff: datetime | None, file: Visit) -> bool:
    return kickoff is not None and kickoff + SHORTEST_MATCH > file.at


def objection(file: Visit, clubs: Iterable[str], reason: str) -> str:
    """The sentence that names a row which has been set aside."""
    match = " v ".join(club[:LONGEST_QUOTE] for club in clubs)
    return f"{short_address(file.url)} lists {match}, but {reason}."


def _likeliest(
    copies: Sequence[SourceClaim], days_elsewhere: Collection[date | None]
) -> SourceClaim:
    def merit(claim: SourceClaim) -> tuple[bool, bool, bool, bool, bool, int]:
        day = claim.day
        return (
            claim.is_result,
            day is not None and day in days_elsewhere,
            day is not None,
            claim.status.is_off,
            claim.pairing == (claim.row.home, claim.row.away),
            -day.toordinal() if day else 0,
        )

    return max(copies, key=merit)
