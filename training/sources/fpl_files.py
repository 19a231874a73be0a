"""Reads each kind of file that FPL-Core-Insights publishes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import partial

import msgspec

from inference.football.clubs import canonical
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE
from inference.football.formations import FORMATIONS, PLAYERS
from inference.football.records import Line, MatchStatus, PlayerStatus
from inference.football.seasons import season_name, season_of
from training.sources.reading import (
    MOST_GOALS,
    MOST_RED_CARDS,
    MOST_SHOTS,
    MOST_XG,
    CsvLine,
    FormatError,
    SourceFile,
    lacking,
)
from training.sources.tables import (
    ClubRow,
    FriendlyRow,
    MatchRow,
    PerformanceRow,
    PlayerNews,
    PlayerRow,
    SelectionRow,
    SideFigures,
    TeamNewsRow,
)

NAME = "FPL-Core-Insights"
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
MATCH_COLUMNS = ("match_id", "gameweek", "kickoff_time", "finished")
SIDE_COLUMNS = ("team", "score", "possession", "expected_goals_xg")
SIDES = {"home": True, "away": False}
# A match's id holds its competition and, in the league, its clubs: 26-27-prem-chelsea-vs-fulham.
MARKS = {
    f"-{each.source_names[NAME]}-": key
    for key, each in COMPETITIONS.items()
    if NAME in each.source_names
}
LEAGUE_MARK = f"-{PREMIER_LEAGUE.source_names[NAME]}-"
CLUBS_IN_ID = re.compile(rf"{LEAGUE_MARK}(.+)-vs-(.+?)[-\d]*$")
LONGEST_MATCH_MINUTES = 150
HIGHEST_PRICE = 25  # In millions; the record is 15.5.
FEWEST_TRANSFERS = 100_000  # A round has millions; fewer than these say nothing yet.
SHARE_PLACES = 5
LAST_PENALTY_TAKER = 20
DAY_IN_ID = re.compile(r"\d{4}-\d\d-\d\d$")
HIGHEST_POSSESSION = 95
# One player's most in a match: of expected goals or assists, and of anything else.
MOST_EXPECTED, MOST_ACTIONS = 6, 300
CEILINGS = {"xg": MOST_EXPECTED, "xa": MOST_EXPECTED, "xg_faced": MOST_XG}
CEILINGS |= {"goals": MOST_GOALS, "assists": MOST_GOALS, "shots": MOST_GOALS}


def read_clubs(file: SourceFile, season: int) -> list[ClubRow]:
    return file.each(
        file.csv(("code", "name")),
        lambda line: ClubRow(season, line.whole("code"), canonical(line.name("name"))),
    )


def read_players(file: SourceFile, season: int, gameweek: int) -> list[PlayerRow]:
    lines = file.csv(("player_code", "player_id", "team_code", "position", *NAME_COLUMNS))
    players = [line for line in lines if line.text("position") != "Unknown"]  # Not managers.
    return file.each(players, partial(_player, season, gameweek))


def _player(season: int, gameweek: int, line: CsvLine) -> PlayerRow:
    return PlayerRow(
        season,
        line.whole("player_id"),
        line.whole("player_code"),
        line.text("first_name"),
        line.text("second_name"),
        line.name("web_name"),
        line.choice("position", LINES),
        line.whole("team_code"),
        gameweek,
    )


def read_team_news(file: SourceFile, season: int, gameweek: int) -> Iterator[TeamNewsRow]:
    lines = file.csv(("id", "status", "now_cost", "selected_by_percent", "news"))
    in_order = sorted(lines, key=lambda line: line.count("gw") or 0)
    entries = file.each(in_order, lambda line: (_player_news(line), line))
    latest = {entry.fantasy_id: line for entry, line in entries}
    shares = transfer_shares(latest, "transfers_in_event", "transfers_out_event")
    players = {}
    for entry, _ in entries:
        bought, sold = shares[entry.fantasy_id]
        players[entry.fantasy_id] = msgspec.structs.replace(entry, bought=bought, sold=sold)
    if players:
        has_averages = "points_per_game" in lines[0].columns
        is_rebuilt = has_averages and not any(line.text("points_per_game") for line in lines)
        yield TeamNewsRow(season, gameweek, is_rebuilt, [players[key] for key in sorted(players)])


def transfer_shares(
    players: Mapping[int, CsvLine], purchases: str, sales: str
) -> dict[int, tuple[float | None, float | None]]:
    """Each player's per cent of those columns' totals, which grow until the round's deadline."""
    bought, sold = (
        [line.count(column) or 0 for line in players.values()] for column in (purchases, sales)
    )
    all_bought, all_sold = sum(bought), sum(sold)
    if min(all_bought, all_sold) < FEWEST_TRANSFERS:
        return dict.fromkeys(players, (None, None))
    return {
        player: (
            round(100 * ins / all_bought, SHARE_PLACES),
            round(100 * outs / all_sold, SHARE_PLACES),
        )
        for player, ins, outs in zip(players, bought, sold, strict=True)
    }


def _player_news(line: CsvLine) -> PlayerNews:
    status = line.choice("status", STATUSES)
    # Beside any other status the percentage adds nothing, and is often a false zero.
    is_doubtful = status is PlayerStatus.DOUBTFUL
    percent = line.number("chance_of_playing_next_round", 100) if is_doubtful else None
    return PlayerNews(
        line.whole("id"),
        status,
        percent / 100 if percent else None,
        line.text("news"),
        line.number("now_cost", HIGHEST_PRICE),
        line.number("selected_by_percent", 100),
        line.count("transfers_in") or 0,
        penalty_order=line.count("penalties_order", LAST_PENALTY_TAKER) or None,
    )


def read_friendlies(file: SourceFile, season: int) -> Iterator[FriendlyRow]:
    matches: dict[str, dict[int, int]] = defaultdict(dict)
    lines = file.csv(("player_id", "match_id", "minutes_played"))
    for player, line in file.each(lines, lambda line: (line.whole("player_id"), line)):
        if minutes := line.count("minutes_played", LONGEST_MATCH_MINUTES):
            matches[line.text("match_id")][player] = minutes
    for match_id, players in matches.items():
        if day := DAY_IN_ID.search(match_id):
            yield FriendlyRow(season, day[0], players)


def read_matches(file: SourceFile, season: int) -> list[MatchRow]:
    """The league's."""
    return file.each(match_lines(file, league=True), partial(read_match, season, True))


def match_lines(file: SourceFile, league: bool) -> list[CsvLine]:
    by_side = [f"{side}_{column}" for side in SIDES for column in SIDE_COLUMNS]
    return of_competition(file.csv((*MATCH_COLUMNS, *by_side)), league)


def of_competition(lines: Iterable[CsvLine], league: bool) -> list[CsvLine]:
    """The league's lines, or else only those of other competitions."""
    return [line for line in lines if (LEAGUE_MARK in line.text("match_id")) == league]


def read_match(season: int, league: bool, line: CsvLine) -> MatchRow:
    match_id = line.name("match_id")
    code = line.whole if league else line.count  # A club outside the league has none.
    named = CLUBS_IN_ID.search(match_id)
    home, away = (canonical(named[at].replace("-", " ").title()) if named else "" for at in (1, 2))
    status, figures = MatchStatus.SCHEDULED, None
    if line.flag("finished"):
        try:
            status, figures = MatchStatus.FINISHED, (_figures(line, "home"), _figures(line, "away"))
        except FormatError as error:  # The match stays on the list, without its result.
            line.faults.append(str(error))
    elif line.text("home_score"):
        status = MatchStatus.IN_PLAY
    return MatchRow(
        season,
        next((key for mark, key in MARKS.items() if mark in match_id), None),
        home,
        away,
        _kickoff(line, season) if line.text("kickoff_time") else None,
        status,
        figures,
        line.count("gameweek"),
        match_id,
        (code("home_team"), code("away_team")),
    )


def _kickoff(line: CsvLine, season: int) -> datetime:
    try:
        kickoff = datetime.fromisoformat(line.text("kickoff_time"))
    except ValueError:
        raise line.fault("kickoff_time", "a date and time") from None
    kickoff = kickoff if kickoff.tzinfo else kickoff.replace(tzinfo=UTC)
    if season_of(kickoff) != season:
        raise line.fault("kickoff_time", f"a day in {season_name(season)}")
    return kickoff.astimezone(UTC)


def _figures(line: CsvLine, side: str) -> SideFigures:
    goals = line.whole(f"{side}_score", MOST_GOALS)
    if not (possession := line.number(f"{side}_possession", HIGHEST_POSSESSION)):
        return SideFigures(goals)
    return SideFigures(
        goals,
        line.number(f"{side}_expected_goals_xg", MOST_XG),
        line.count(f"{side}_total_shots", MOST_SHOTS),
        line.count(f"{side}_shots_on_target", MOST_SHOTS),
        line.count(f"{side}_red_cards", MOST_RED_CARDS),
        possession,
    )


def read_performances(file: SourceFile, season: int, league: bool) -> Iterator[PerformanceRow]:
    required = ("player_id", "match_id", "minutes_played", "start_min")
    lines = of_competition(file.csv(required), league)
    if league and season >= EVERY_STATISTIC_FROM:
        file.note_lacking(lacking(lines, STATISTICS.values()))
    filled = {
        name: column
        for name, column in STATISTICS.items()
        if league and any(line.text(column) for line in lines)
    }
    matches: dict[str, dict[int, CsvLine]] = defaultdict(dict)
    for player, line in file.each(lines, lambda line: (line.whole("player_id"), line)):
        matches[line.text("match_id")][player] = line
    for match_id, players in matches.items():
        recorded = _recorded_totals(list(players.values()), filled)
        for index, (player, line) in enumerate(players.items()):
            minutes = line.count("minutes_played", LONGEST_MATCH_MINUTES) or 0
            start = line.number("start_min")
            from_start = None if start is None else start == 0
            statistics = {name: totals[index] for name, totals in recorded.items() if minutes}
            yield PerformanceRow(season, match_id, player, minutes, from_start, statistics or None)


def _recorded_totals(players: list[CsvLine], columns: dict[str, str]) -> dict[str, list[float]]:
    """Each statistic that was kept in this match, where a blank then means zero."""
    totals = {}
    for name, column in columns.items():
        most = CEILINGS.get(name, MOST_ACTIONS)
        totals[name] = [round(line.number(column, most) or 0, 3) for line in players]
    if not any(any(values) for values in totals.values()):
        return {}
    return {name: values for name, values in totals.items() if name in RARE or any(values)}


def read_selections(file: SourceFile, season: int) -> Iterator[SelectionRow]:
    confirmed = [
        line
        for line in file.csv(("match_id", "team_side", "player_id", "is_starting", "formation"))
        if line.text("lineup_status") in ("confirmed", "") and line.text("player_id")
    ]
    sides: dict[tuple[str, bool], dict[int, CsvLine]] = defaultdict(dict)
    benches = defaultdict(list)
    for side, player, is_starting, line in file.each(confirmed, _selected):
        if is_starting:
            sides[side][player] = line
        else:
            benches[side].append(player)
    for side, starters in sides.items():
        if len(starters) == PLAYERS:
            # The export asks for no order, and rows out of order would misplace every player.
            first = next(iter(starters.values()))
            is_in_order = first.text("position") in ("G", "")
            formation = FORMATIONS.get(first.text("formation")) if is_in_order else None
            yield SelectionRow(season, *side, formation, list(starters), benches[side])


def _selected(line: CsvLine) -> tuple[tuple[str, bool], int, bool, CsvLine]:
    side = line.name("match_id"), line.choice("team_side", SIDES)
    return side, line.whole("player_id"), line.flag("is_starting"), line
