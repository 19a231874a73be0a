"""Reads each kind of file that FPL-Core-Insights publishes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import IO

from inference.football.clubs import canonical
from inference.football.formations import FORMATIONS
from inference.football.records import Line, PlayerStatus
from inference.football.seasons import season_name, season_of
from training.sources.reading import MOST_GOALS, CsvLine, MissingColumnsError, lacking, read_csv
from training.sources.tables import (
    ClubRow,
    GameRow,
    PerformanceRow,
    PlayerNews,
    PlayerRow,
    RegistrationRow,
    SelectionRow,
    SideFigures,
    TeamNewsRow,
)

LINES = {
    "goalkeeper": Line.KEEPER,
    "defender": Line.DEFENCE,
    "midfielder": Line.MIDFIELD,
    "forward": Line.ATTACK,
}
STATUSES = {
    "a": PlayerStatus.AVAILABLE,
    "d": PlayerStatus.DOUBTFUL,
    "i": PlayerStatus.INJURED,
    "s": PlayerStatus.SUSPENDED,
    "n": PlayerStatus.UNAVAILABLE,
    "u": None,
}
STATISTICS = {
    "goals": "goals",
    "assists": "assists",
    "shots": "total_shots",
    "shots_on_target": "shots_on_target",
    "xg": "xg",
    "xa": "xa",
    "chances_created": "chances_created",
    "touches": "touches",
    "box_touches": "touches_opposition_box",
    "passes": "accurate_passes",
    "final_third_passes": "final_third_passes",
    "long_balls": "accurate_long_balls",
    "crosses": "accurate_crosses",
    "dribbles": "successful_dribbles",
    "dispossessed": "dispossessed",
    "tackles_won": "tackles_won",
    "interceptions": "interceptions",
    "recoveries": "recoveries",
    "blocks": "blocks",
    "clearances": "clearances",
    "dribbled_past": "dribbled_past",
    "aerials_won": "aerial_duels_won",
    "fouls": "fouls_committed",
    "fouled": "was_fouled",
    "saves": "saves",
    "goals_conceded": "goals_conceded",
    "xg_faced": "xgot_faced",
    "sweeper_actions": "sweeper_actions",
    "high_claims": "high_claim",
    "keeper_long_balls": "gk_accurate_long_balls",
}
# A whole match can pass without one of these; any other total of zero was not recorded.
RARE = {
    *("goals", "assists", "crosses", "blocks"),
    *("saves", "goals_conceded", "sweeper_actions", "high_claims"),
}
EVERY_STATISTIC_FROM = 2025
NAME_COLUMNS = ("first_name", "second_name", "web_name")
GAME_COLUMNS = ("match_id", "gameweek", "kickoff_time", "finished")
SIDE_COLUMNS = ("team", "score", "possession", "expected_goals_xg")
SIDES = ("home", "away")
LEAGUE_MARK = "-prem-"  # In a match's id.
LONGEST_MATCH_MINUTES = 150


def read_teams(file: IO[bytes], season: int) -> Iterator[ClubRow]:
    for record in read_csv(file, ("code", "name")):
        yield ClubRow(season, record.whole("code"), canonical(record.name("name")))


def read_people(
    file: IO[bytes], season: int, gameweek: int
) -> Iterator[PlayerRow | RegistrationRow]:
    records = _listed_players(file)
    for record in records:
        yield PlayerRow(
            season,
            record.whole("player_id"),
            record.whole("player_code"),
            record.text("first_name"),
            record.text("second_name"),
            record.name("web_name"),
            record.choice("position", LINES),
        )
    yield from _registration(records, season, gameweek)


def read_registration(file: IO[bytes], season: int, gameweek: int) -> Iterator[RegistrationRow]:
    return _registration(_listed_players(file), season, gameweek)


def _listed_players(file: IO[bytes]) -> list[CsvLine]:
    records = read_csv(file, ("player_code", "player_id", "team_code", "position", *NAME_COLUMNS))
    return [record for record in records if record.text("position") != "Unknown"]  # Managers.


def _registration(records: list[CsvLine], season: int, gameweek: int) -> Iterator[RegistrationRow]:
    if teams := {record.whole("player_id"): record.whole("team_code") for record in records}:
        yield RegistrationRow(season, gameweek, teams)


def read_bulletin(file: IO[bytes], season: int, gameweek: int) -> Iterator[TeamNewsRow]:
    records = read_csv(file, ("id", "status", "now_cost", "selected_by_percent", "news"))
    in_order = sorted(records, key=lambda record: record.count("gw") or 0)
    players = {entry.fantasy_id: entry for entry in map(_fitness, in_order)}
    if players:
        has_averages = "points_per_game" in records[0].columns
        is_rebuilt = has_averages and not any(record.text("points_per_game") for record in records)
        yield TeamNewsRow(season, gameweek, is_rebuilt, [players[key] for key in sorted(players)])


def _fitness(record: CsvLine) -> PlayerNews:
    status = record.choice("status", STATUSES)
    # Beside any other status the percentage adds nothing, and is often a false zero.
    is_doubtful = status is PlayerStatus.DOUBTFUL
    percent = record.number("chance_of_playing_next_round", 100) if is_doubtful else None
    return PlayerNews(
        record.whole("id"),
        status,
        percent / 100 if percent else None,
        record.text("news"),
        record.number("now_cost"),
        record.number("selected_by_percent", 100),
        record.count("transfers_in") or 0,
    )


def read_games(file: IO[bytes], season: int, league: bool) -> Iterator[GameRow]:
    """The league's matches, or else only those of other competitions."""
    by_side = [f"{side}_{column}" for side in SIDES for column in SIDE_COLUMNS]
    for record in _of_competition(read_csv(file, (*GAME_COLUMNS, *by_side)), league):
        kickoff = _kickoff(record, season) if record.text("kickoff_time") else None
        team = record.whole if league else record.count
        # A match in play has a score too.
        is_over = record.flag("finished") and bool(record.text("home_score"))
        yield GameRow(
            season,
            record.name("match_id"),
            league,
            record.count("gameweek"),
            team("home_team"),
            team("away_team"),
            kickoff,
            kickoff is None,
            (_tally(record, "home"), _tally(record, "away")) if is_over else None,
        )


def _of_competition(records: Iterable[CsvLine], league: bool) -> list[CsvLine]:
    return [record for record in records if (LEAGUE_MARK in record.name("match_id")) == league]


def _kickoff(record: CsvLine, season: int) -> datetime:
    try:
        kickoff = datetime.fromisoformat(record.text("kickoff_time"))
    except ValueError:
        raise record.fault("kickoff_time", "a date and time") from None
    kickoff = kickoff if kickoff.tzinfo else kickoff.replace(tzinfo=UTC)
    if season_of(kickoff) != season:
        raise record.fault("kickoff_time", f"a day in {season_name(season)}")
    return kickoff.astimezone(UTC)


def _tally(record: CsvLine, side: str) -> SideFigures:
    goals = record.whole(f"{side}_score", MOST_GOALS)
    if not (possession := record.number(f"{side}_possession", 100)):
        return SideFigures(goals)
    return SideFigures(
        goals,
        record.number(f"{side}_expected_goals_xg", MOST_GOALS),
        record.count(f"{side}_total_shots"),
        record.count(f"{side}_shots_on_target"),
        record.count(f"{side}_red_cards"),
        possession,
    )


def read_performances(file: IO[bytes], season: int, league: bool) -> Iterator[PerformanceRow]:
    required = ("player_id", "match_id", "minutes_played", "start_min")
    records = _of_competition(read_csv(file, required), league)
    filled = {
        name: column
        for name, column in STATISTICS.items()
        if league and any(record.text(column) for record in records)
    }
    matches = defaultdict(list)
    for record in records:
        matches[record.text("match_id")].append(record)
    for match_id, players in matches.items():
        recorded = _recorded_totals(players, filled)
        for index, record in enumerate(players):
            minutes = record.count("minutes_played", LONGEST_MATCH_MINUTES) or 0
            start = record.number("start_min")
            statistics = {name: totals[index] for name, totals in recorded.items() if minutes}
            yield PerformanceRow(
                season,
                match_id,
                record.whole("player_id"),
                minutes,
                None if start is None else start == 0,
                statistics or None,
            )
    columns = lacking(records, STATISTICS.values())
    if columns and league and season >= EVERY_STATISTIC_FROM:
        raise MissingColumnsError(columns)


def _recorded_totals(players: list[CsvLine], columns: dict[str, str]) -> dict[str, list[float]]:
    """Each statistic that was kept in this match, where a blank then means zero."""
    totals = {
        name: [round(record.number(column) or 0, 3) for record in players]
        for name, column in columns.items()
    }
    if not any(any(values) for values in totals.values()):
        return {}
    return {name: values for name, values in totals.items() if name in RARE or any(values)}


def read_selections(file: IO[bytes], season: int) -> Iterator[SelectionRow]:
    sides = defaultdict(list)
    for record in read_csv(
        file, ("match_id", "team_side", "player_id", "is_starting", "formation")
    ):
        is_home = record.choice("team_side", {"home": True, "away": False})
        is_confirmed = record.text("lineup_status") in ("confirmed", "")
        if is_confirmed and record.text("player_id"):
            sides[record.name("match_id"), is_home].append(record)
    for (match_id, is_home), records in sides.items():
        starters = [record.whole("player_id") for record in records if record.flag("is_starting")]
        bench = [record.whole("player_id") for record in records if not record.flag("is_starting")]
        if len(starters) == len(set(starters)) == 11:
            # The export asks for no order, and rows out of order would misplace every player.
            first = next(record for record in records if record.flag("is_starting"))
            is_in_order = first.text("position") in ("G", "")
            formation = FORMATIONS.get(first.text("formation")) if is_in_order else None
            yield SelectionRow(season, match_id, is_home, formation, starters, bench)
