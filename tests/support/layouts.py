"""Writes an invented league's files as each real source lays them out.

Columns and positions are stated here from the real files, never taken from the readers.
"""

import csv
import gzip
import io
import json
import tarfile
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

from inference.football.clubs import club_named
from training.sources import (
    fbref_logs,
    fbref_players,
    fpl_core,
    id_map,
    premier_league,
    understat,
)

UK_TIME = ZoneInfo("Europe/London")
MARGIN = 1.05
LISTED_AS = {"GK": "Goalkeeper", "CB": "Defender", "WB": "Defender", "FW": "Forward"}
ELEMENT_TYPES = {"Goalkeeper": 1, "Defender": 2, "Midfielder": 3, "Forward": 4}
FBREF_LINES = {"Goalkeeper": "GK", "Defender": "DF", "Midfielder": "MF", "Forward": "FW"}
UNDERSTAT_POSITIONS = {  # From the keeper forwards, and from right to left.
    "4-2-3-1": "GK DR DC DC DL DMC DMC AMR AMC AML FW",
    "4-3-3": "GK DR DC DC DL MC MC MC FWR FW FWL",
    "4-4-2": "GK DR DC DC DL MR MC MC ML FW FW",
    "3-4-2-1": "GK DC DC DC DMR MC MC DML AMC AMC FW",
    "3-5-2": "GK DC DC DC DMR MC MC MC DML FW FW",
}
# Each source's columns, and the statistic that each holds.
UNDERSTAT_COLUMNS = {"goals": "goals", "shots": "shots", "xG": "xg", "xA": "xa"}
UNDERSTAT_COLUMNS |= {"assists": "assists", "key_passes": "chances_created"}
FPL_CORE_COLUMNS = {
    name: name
    for name in (
        *("goals", "assists", "xg", "xa", "shots_on_target", "chances_created", "touches"),
        *("final_third_passes", "interceptions", "recoveries", "blocks", "clearances"),
        *("dribbled_past", "saves", "goals_conceded", "sweeper_actions", "tackles_won"),
        "dispossessed",
    )
} | {
    "total_shots": "shots",
    "successful_dribbles": "dribbles",
    "touches_opposition_box": "box_touches",
    "accurate_passes": "passes",
    "accurate_crosses": "crosses",
    "accurate_long_balls": "long_balls",
    "aerial_duels_won": "aerials_won",
    "was_fouled": "fouled",
    "fouls_committed": "fouls",
    "xgot_faced": "xg_faced",
    "gk_accurate_long_balls": "keeper_long_balls",
    "high_claim": "high_claims",
}
FBREF_COLUMNS = {
    "playingtime": {"Min": "minutes"},
    "shooting": {"Gls": "goals", "Sh": "shots", "SoT": "shots_on_target", "xG": "xg"},
    "passing": {"Cmp": "passes", "Cmp.3": "long_balls", "Ast": "assists", "xA": "xa"}
    | {"KP": "chances_created", "1/3": "final_third_passes", "CrsPA": "crosses"},
    "possession": {"Touches": "touches", "Att Pen": "box_touches"}
    | {"Succ": "dribbles", "Dis": "dispossessed"},
    "defense": {"TklW": "tackles_won", "Lost": "dribbled_past", "Sh": "blocks"}
    | {"Int": "interceptions", "Clr": "clearances"},
    "misc": {"Fls": "fouls", "Fld": "fouled", "Recov": "recoveries", "Won": "aerials_won"},
    "keepers": {"GA": "goals_conceded", "Saves": "saves"},
    "keepersadv": {"PSxG": "xg_faced", "Cmp": "keeper_long_balls"}
    | {"Stp": "high_claims", "#OPA": "sweeper_actions"},
}
PERFORMANCE_COLUMNS = ["player_id", "match_id", "minutes_played", "start_min", *FPL_CORE_COLUMNS]
ANNOUNCED_BEFORE = timedelta(hours=1)
LAST_FBREF_SEASON = 2022
LINEUPS_SEASON = 2025


def path_of(folder, url):
    address = urlsplit(url)
    return Path(folder, address.netloc, unquote(address.path).lstrip("/"))


def as_csv(rows, columns=None):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns or list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def as_archive(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), 1, mtime=0)


def edit_csv(path, change):
    """Rewrites a file with `change(rows)`, which alters the list of dicts in place."""
    reader = csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))
    rows = list(reader)
    change(rows)
    path.write_bytes(as_csv(rows, list(rows[0]) if rows else reader.fieldnames))


def results_address(season, division):
    years = f"{season % 100}{season % 100 + 1}"
    return f"https://www.football-data.co.uk/mmz4281/{years}/E{division - 1}.csv"


def lineups_address(game):
    return f"{premier_league.BASE}/v3/matches/{game.id}/lineups"


def match_id(game):
    years = f"{game.season % 100}-{(game.season + 1) % 100}"
    return f"{years}-prem-{game.home.club.name}-vs-{game.away.club.name}".lower().replace(" ", "-")


def fantasy_id(player, season):
    return (player.code + 7 * season) % 10_000 + 1  # Reused by someone else each season.


def write_mirror(league, folder, until, feed):
    published = [
        season for season in league.seasons if datetime(season, 7, 20, tzinfo=UTC) <= until
    ]
    played = [game for game in league.games if game.is_over(until)]
    files = dict(_football_data(played)) | dict(_history(league, played, until))
    for season in published:
        if season >= fpl_core.FIRST_SEASON:
            files |= _fpl_core(league, season, until)
    if feed and published:
        files |= _feed(league.top_flight(published[-1]), until)
    for url, content in files.items():
        path = path_of(folder, url)
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _listed_as(player):
    return LISTED_AS.get(player.position, "Midfielder")


def _long_name(club):
    return (*club_named(club.name).spellings, club.name)[0]


def _football_data(played):
    files = defaultdict(list)
    for game in played:
        local = game.kickoff.astimezone(UK_TIME)
        row = {
            "Div": f"E{game.division - 1}",
            "Date": f"{local:%d/%m/%Y}",
            "Time": f"{local:%H:%M}",
        }
        row |= {"HomeTeam": game.home.club.name, "AwayTeam": game.away.club.name}
        for letter, side in zip("HA", game.sides, strict=True):
            row |= {f"FT{letter}G": side.goals, f"{letter}S": int(side.total("shots"))}
            row |= {f"{letter}ST": int(side.total("shots_on_target")), f"{letter}R": side.red_cards}
        for book, chances in (("Avg", game.early_chances()), ("AvgC", game.chances())):
            *outcome, over = chances
            bets = zip(("H", "D", "A", ">2.5", "<2.5"), (*outcome, over, 1 - over), strict=True)
            row |= {book + bet: round(1 / chance / MARGIN, 2) for bet, chance in bets}
        files[results_address(game.season, game.division)].append(row)
    return ((url, b"\xef\xbb\xbf" + as_csv(rows)) for url, rows in files.items())


def _history(league, played, until):
    players = [player for club in league.clubs for player in club.squad]
    ids = [{"code": p.code, "understat": p.code - 90_000, "fbref": f"f{p.code:x}"} for p in players]
    yield id_map.ADDRESS, as_csv(ids)
    games = [game for game in played if game.division == 1 and game.season <= fpl_core.FIRST_SEASON]
    if games:
        yield understat.ADDRESS, as_archive(dict(_understat(games, players)))
        logs = as_csv([row for game in games for row in _logs(game)])
        yield from ((url, logs) for url in fbref_logs.ADDRESSES)
    past = [
        g
        for g in games
        if g.season <= LAST_FBREF_SEASON and datetime(g.season + 1, 7, 1, tzinfo=UTC) <= until
    ]
    if past:
        yield fbref_players.ADDRESS, as_archive(dict(_fbref(past)))


def _names(player):
    surname = player.surname
    return {"first_name": player.first_name, "second_name": surname, "web_name": surname}


def _understat(games, players):
    careers = defaultdict(list)
    for game in games:
        tie = {"season": game.season, "date": f"{game.kickoff:%Y-%m-%d}"}
        tie |= {"h_team": _long_name(game.home.club), "a_team": _long_name(game.away.club)}
        for order, side in enumerate(game.sides):
            positions = [*UNDERSTAT_POSITIONS[side.formation].split(), "Sub", "Sub"]
            for place, outing in enumerate(side.outings):
                row = {"roster_id": 100 * game.id + 50 * order + place, "time": outing.minutes}
                row |= {col: outing.statistics[name] for col, name in UNDERSTAT_COLUMNS.items()}
                careers[outing.player].append(tie | row | {"position": positions[place]})
    for player, rows in careers.items():
        name = f"{player.first_name}_{player.surname}_{player.code - 90_000}"
        yield f"archive/data/2023-24/understat/{name}.csv", as_csv(rows)
    rows = [
        {"id": fantasy_id(p, 2023), "code": p.code, "element_type": ELEMENT_TYPES[_listed_as(p)]}
        | _names(p)
        for p in players
    ]
    yield "archive/data/2023-24/players_raw.csv", as_csv(rows)


def _logs(game):
    for venue, (side, other) in (("Home", game.sides), ("Away", game.sides[::-1])):
        yield {
            "season": game.season + 1,
            "comp": "Premier League",
            "team": _long_name(side.club),
            "opponent": other.club.name,
            "venue": venue,
            "poss": side.possession,
            "formation": side.formation.replace("3-4-2-1", "3-4-3"),
        }


def _fbref(games):
    seasons = defaultdict(lambda: defaultdict(Counter))
    for game in games:
        for outing in game.home.outings + game.away.outings:
            seasons[game.season][outing.player].update(outing.statistics, minutes=outing.minutes)
    for season, players in seasons.items():
        for table, columns in FBREF_COLUMNS.items():
            rows = [
                {"id": f"f{player.code:x}", "Pos": FBREF_LINES[_listed_as(player)]}
                | {column: round(totals[name], 1) for column, name in columns.items()}
                for player, totals in players.items()
                if player.position == "GK" or not table.startswith("keepers")
            ]
            yield f"archive/data/ENG/{table}/{(season + 1) % 100}.csv", as_csv(rows)


def _fpl_core(league, season, until):
    clubs, games = league.members[season], league.top_flight(season)
    teams = as_csv([{"code": club.code, "name": _long_name(club)} for club in clubs])
    players = as_csv([_registered(player, club, season) for club in clubs for player in club.squad])
    if season == fpl_core.FIRST_SEASON:
        files = {"teams": teams, "players": players} | _played(games, until)
        return {fpl_core.address(season, f"{name}/{name}"): text for name, text in files.items()}
    root = {"teams": teams, "players": players, "playerstats": _bulletin(clubs, season, [])}
    files = {fpl_core.address(season, name): text for name, text in root.items()}
    for gameweek in sorted({game.gameweek for game in games}):
        week = [game for game in games if game.gameweek == gameweek]
        folder = _played(week, until) | {"players": players}
        if min(game.kickoff for game in week) <= until:
            following = [game for game in games if game.gameweek == gameweek + 1]
            folder["playerstats"] = _bulletin(clubs, season, following)
        lineups = [row for game in week if game.is_over(until) for row in _lineups(game)]
        if season == LINEUPS_SEASON and lineups:
            folder["lineups"] = as_csv(lineups)
        address = partial(fpl_core.league_address, season, gameweek)
        files |= {address(name): text for name, text in folder.items()}
    return files


def _registered(player, club, season):
    ids = {"player_code": player.code, "player_id": fantasy_id(player, season)}
    return ids | _names(player) | {"team_code": club.code, "position": _listed_as(player)}


def _bulletin(clubs, season, following):
    injured = {code for game in following for code in game.injured}
    rows = [
        {
            "id": fantasy_id(player, season),
            "status": "i" if player.code in injured else "a",
            "chance_of_playing_next_round": 0 if player.code in injured else "",
            "now_cost": round(5.5 + 0.5 * player.quality, 1),
            "selected_by_percent": round(2**player.quality, 1),
            "news": "Knock - Unknown return date" if player.code in injured else "",
            "points_per_game": 2.0,
            "transfers_in": 100,
        }
        for club in clubs
        for player in club.squad
    ]
    return as_csv(rows)


def _played(games, until):
    performances = [row for game in games if game.is_over(until) for row in _performances(game)]
    return {
        "matches": as_csv([_game(game, until) for game in games]),
        "playermatchstats": as_csv(performances, PERFORMANCE_COLUMNS),
    }


def write_cup_tie(folder, gameweek, game, until=None):
    """Files a game as a League Cup tie, under that gameweek."""
    for name, content in _played([game], until or game.kickoff + timedelta(days=1)).items():
        path = path_of(folder, fpl_core.address(game.season, f"By Gameweek/GW{gameweek}/{name}"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.replace(b"-prem-", b"-efl-cup-"))


def _game(game, until):
    is_over = game.is_over(until)
    kickoff = game.kickoff if game.season == LINEUPS_SEASON else game.kickoff.replace(tzinfo=None)
    row = {"gameweek": game.gameweek, "kickoff_time": kickoff.isoformat(), "finished": is_over}
    for name, side in zip(("home", "away"), game.sides, strict=True):
        running_score = 0.0 if game.kickoff <= until else ""
        row[f"{name}_team"] = float(side.club.code)
        row[f"{name}_score"] = float(side.goals) if is_over else running_score
        row[f"{name}_possession"] = side.possession if is_over else ""
        row[f"{name}_expected_goals_xg"] = side.total("xg") if is_over else ""
        row[f"{name}_total_shots"] = side.total("shots") if is_over else ""
        row[f"{name}_shots_on_target"] = side.total("shots_on_target") if is_over else ""
        row[f"{name}_red_cards"] = side.red_cards if is_over else ""
    return row | {"match_id": match_id(game)}


def _performances(game):
    for outing in game.home.outings + game.away.outings:
        row = {"player_id": fantasy_id(outing.player, game.season), "match_id": match_id(game)}
        row |= {"minutes_played": outing.minutes, "start_min": outing.start}
        for column, name in FPL_CORE_COLUMNS.items():
            row[column] = outing.statistics.get(name, 0)
            if game.season > LINEUPS_SEASON and (not row[column] or name == "dribbles"):
                row[column] = ""
        if game.season == LINEUPS_SEASON:
            row["start_min"] = 0
        yield row


def _lineups(game):
    for name, side in zip(("home", "away"), game.sides, strict=True):
        for outing in side.outings:
            yield {
                "match_id": match_id(game),
                "team_side": name,
                "player_id": fantasy_id(outing.player, game.season),
                "is_starting": outing.start == 0,
                "formation": side.formation,
            }


def _feed(games, until):
    page = {"pagination": {"_next": None}, "data": [_feed_match(game, until) for game in games]}
    files = {premier_league.list_address(games[0].season): json.dumps(page).encode()}
    for game in games:
        is_out = game.kickoff - ANNOUNCED_BEFORE <= until
        home, away = (sheet_of(side, is_out) for side in game.sides)
        files[lineups_address(game)] = json.dumps({"home_team": home, "away_team": away}).encode()
    return files


def _feed_match(game, until):
    is_over = game.is_over(until)
    home, away = (
        {"name": _long_name(side.club), "id": str(side.club.code), "score": side.goals * is_over}
        for side in game.sides
    )
    return {
        "matchId": str(game.id),
        "season": str(game.season),
        "matchWeek": game.gameweek,
        "period": "FullTime" if is_over else "FirstHalf" if game.kickoff <= until else "PreMatch",
        "kickoff": f"{game.kickoff.astimezone(UK_TIME):%Y-%m-%d %H:%M:%S}",
        "homeTeam": home,
        "awayTeam": away,
    }


def sheet_of(side, is_out):
    if not is_out:
        return {"players": [], "formation": {}}
    rows = defaultdict(list)
    for slot, outing in zip(side.formation.slots, side.outings, strict=False):
        rows[slot.row].append(str(outing.player.code))
    players = [
        {
            "id": str(outing.player.code),
            "firstName": outing.player.first_name,
            "lastName": outing.player.surname,
            "position": "Substitute" if outing.start else _listed_as(outing.player),
        }
        for outing in side.outings
    ]
    shape = {"formation": side.formation, "lineup": list(rows.values())}
    return {"players": players, "formation": shape}
