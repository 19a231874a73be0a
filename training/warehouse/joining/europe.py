"""Checks one season of the 18 divisions and the cups, which each have a single source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from inference.football.competitions import COMPETITIONS, Competition, Format
from inference.football.leagues import CupResult, LeagueSeason, playing_order
from inference.football.records import Fixture, Match, MatchStatus, Side
from training.sources import football_data
from training.sources.reading import LONGEST_QUOTE
from training.sources.tables import CupResultRow, MatchRow, OtherLeagueRow, SideFigures, Visit
from training.warehouse.joining.claims import is_too_soon, objection
from training.warehouse.joining.members import members_of
from training.warehouse.store import Warehouse

Listed = tuple[Visit, MatchRow]

FROM_THE_FUTURE = "its result is dated in the future"
AGAINST_ITSELF = "a club cannot play itself"
REPEATED = "it has another result for that match"


@dataclass
class EuropeanSeason:
    season: int
    results: list[Match | CupResult] = field(default_factory=list)  # Oldest first.
    leagues: list[LeagueSeason] = field(default_factory=list)  # Those that have tables.


def european_seasons(
    warehouse: Warehouse, since: int, set_aside: list[str]
) -> Iterator[EuropeanSeason]:
    """One at a time, since the history is long. Each bad row adds a sentence to `set_aside`."""
    for season in warehouse.seasons(MatchRow, OtherLeagueRow, CupResultRow):
        if season >= since:
            yield _season(warehouse, season, set_aside)


def _season(warehouse: Warehouse, season: int, set_aside: list[str]) -> EuropeanSeason:
    by_league: dict[str, list[Listed]] = defaultdict(list)
    for kind in (MatchRow, OtherLeagueRow):
        for visit, row in warehouse.rows_with_visits(kind, season):
            if kind is OtherLeagueRow or visit.source == football_data.NAME:
                by_league[str(row.competition)].append((visit, row))
    joined = EuropeanSeason(season)
    members = _members_by_league(by_league)
    for key, listed in sorted(by_league.items()):
        league = COMPETITIONS[key]
        faults: list[tuple[Visit, str]] = []
        rows = list(_sound_rows(league, listed, members[key], faults))
        # England's top two are also joined with the Premier League's sources, which reports them.
        set_aside += [text for visit, text in faults if visit.source != football_data.NAME]
        joined.results += filter(None, map(_match, rows))
        if league.has_table and not league.has_squads and rows:
            joined.leagues.append(_league_season(league, season, rows))
    joined.results += _cup_results(warehouse.rows_with_visits(CupResultRow, season), set_aside)
    joined.results.sort(key=lambda result: result.kickoff)
    return joined


def _members_by_league(by_league: Mapping[str, Sequence[Listed]]) -> dict[str, set[str]]:
    members: dict[str, set[str]] = {}
    taken: set[str] = set()
    for key in sorted(by_league, key=lambda key: COMPETITIONS[key].tier):
        named = [club for _, row in by_league[key] for club in (row.home, row.away)]
        members[key] = members_of(COMPETITIONS[key], named, taken)
        taken |= members[key]
    return members


def _sound_rows(
    league: Competition,
    listed: Sequence[Listed],
    members: set[str],
    faults: list[tuple[Visit, str]],
) -> Iterator[MatchRow]:
    """One for each match: its first result, else its fixture."""
    days: dict[tuple[str, str, date | None], date | None] = {}
    for visit, row in sorted(listed, key=lambda each: each[1].figures is None):
        day = row.kickoff.date() if row.kickoff else None
        match = row.home, row.away, None if league.format is Format.LEAGUE else day
        if row.home not in members or row.away not in members:
            stranger = row.away if row.home in members else row.home
            reason = f"{stranger[:LONGEST_QUOTE]} is not in {league.in_a_sentence}"
        elif row.home == row.away:
            reason = AGAINST_ITSELF
        elif row.figures and is_too_soon(row.kickoff, visit):
            reason = FROM_THE_FUTURE
        elif match not in days:
            days[match] = day
            yield row
            continue
        elif row.figures and days[match] != day:
            reason = REPEATED
        else:
            continue
        faults.append((visit, objection(visit, (row.home, row.away), reason)))


def _match(row: MatchRow) -> Match | None:
    if row.figures is None or row.kickoff is None:
        return None
    home, away = _side(row.home, row.figures[0]), _side(row.away, row.figures[1])
    competition = str(row.competition)
    return Match(row.season, competition, row.kickoff, home, away, row.pre_match, row.closing)


def _side(club: str, figures: SideFigures) -> Side:
    return Side(
        club, figures.goals, figures.xg, figures.shots, figures.shots_on_target, figures.red_cards
    )


def _league_season(league: Competition, season: int, rows: Sequence[MatchRow]) -> LeagueSeason:
    fixtures = (
        Fixture(
            season,
            row.home,
            row.away,
            row.kickoff,
            row.has_time or row.status is MatchStatus.FINISHED,
            score=(row.figures[0].goals, row.figures[1].goals) if row.figures else None,
            competition=league.key,
        )
        for row in rows
    )
    return LeagueSeason(
        league.key,
        season,
        tuple(sorted({club for row in rows for club in (row.home, row.away)})),
        tuple(sorted(fixtures, key=playing_order)),
        league.deductions.get(season, {}),
    )


def _cup_results(
    listed: Iterable[tuple[Visit, CupResultRow]], set_aside: list[str]
) -> list[CupResult]:
    results = {}
    for visit, row in listed:
        if row.clubs[0] == row.clubs[1]:
            set_aside.append(objection(visit, row.clubs, AGAINST_ITSELF))
        elif is_too_soon(row.kickoff, visit):
            set_aside.append(objection(visit, row.clubs, FROM_THE_FUTURE))
        else:
            results[row.clubs, row.kickoff] = CupResult(
                row.season,
                row.competition,
                row.kickoff,
                row.clubs,
                row.countries,
                row.score,
                row.stage,
            )
    return list(results.values())
