"""Adds cup ties to an invented mirror, as FPL-Core, the feed and openfootball list them.

No recording shows a cup in the feed, so its ties are laid out as its league matches are.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from tests.support.layouts import UK_TIME, as_csv, fantasy_id, path_of, sheet_of
from tests.support.league import Club, Showing
from training.sources import fpl_core, premier_league

FEED_IDS = {"fa-cup": 1, "league-cup": 2, "champions-league": 5, "europa-league": 6}
CORE_NAMES = {"league-cup": "efl-cup"}


@dataclass
class Tie:
    """A side is one of the invented clubs, or any other's name."""

    competition: str
    home: Club | str
    away: Club | str
    kickoff: datetime | None
    score: tuple[int, int] | None = None
    gameweek: int = 2
    id: int = 900
    sides: list[Showing] = field(default_factory=list)  # Those whose players are known.
    minutes: int = 90
    feed: dict = field(default_factory=dict)  # Laid over the feed's fields.


def name_of(side):
    return side.name if isinstance(side, Club) else side


def write_core_ties(mirror, season, ties):
    files = defaultdict(list)
    for tie in ties:
        slugs = "-vs-".join(name_of(side) for side in (tie.home, tie.away))
        cup = CORE_NAMES.get(tie.competition, tie.competition)
        match_id = f"{season % 100}-{season % 100 + 1}-{cup}-{slugs}".lower().replace(" ", "-")
        row = {"gameweek": tie.gameweek, "match_id": match_id, "finished": bool(tie.score)}
        row["kickoff_time"] = tie.kickoff.isoformat() if tie.kickoff else ""
        row["match_url"] = f"/matches/x#{tie.id}"
        for at, (column, side) in enumerate((("home", tie.home), ("away", tie.away))):
            row[f"{column}_team"] = float(side.code) if isinstance(side, Club) else ""
            row[f"{column}_score"] = tie.score[at] if tie.score else ""
            row[f"{column}_possession"] = row[f"{column}_expected_goals_xg"] = ""
        files[tie.gameweek, "matches"].append(row)
        for outing in (outing for side in tie.sides for outing in side.outings):
            played = {"player_id": fantasy_id(outing.player, season), "match_id": match_id}
            played["minutes_played"] = outing.minutes + tie.minutes - 90
            files[tie.gameweek, "playermatchstats"].append(played | {"start_min": outing.start})
    for (gameweek, name), rows in files.items():
        path = path_of(mirror, fpl_core.address(season, f"By Gameweek/GW{gameweek}/{name}"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_csv(rows))


def write_feed_ties(mirror, season, ties):
    """A mirror has one file for every competition's list."""
    path = path_of(mirror, premier_league.list_address(season))
    page = json.loads(path.read_bytes())
    league = [match for match in page["data"] if "competitionId" not in match]
    path.write_text(json.dumps(page | {"data": league + [_listed(season, tie) for tie in ties]}))
    for tie in (tie for tie in ties if tie.sides):
        sheets = path_of(mirror, f"{premier_league.BASE}/v3/matches/{tie.id}/lineups")
        sheets.parent.mkdir(parents=True, exist_ok=True)
        home, away = (sheet_of(side, True) for side in tie.sides)
        sheets.write_text(json.dumps({"home_team": home, "away_team": away}))


def _listed(season, tie):
    home, away = (
        {"name": name_of(side), "score": goals}
        for side, goals in zip((tie.home, tie.away), tie.score or (0, 0), strict=True)
    )
    return {
        "matchId": str(tie.id),
        "competitionId": str(FEED_IDS[tie.competition]),
        "season": str(season),
        "period": "FullTime" if tie.score else "PreMatch",
        "kickoff": f"{tie.kickoff.astimezone(UK_TIME):%Y-%m-%d %H:%M:%S}",
        "homeTeam": home,
        "awayTeam": away,
    } | tie.feed
