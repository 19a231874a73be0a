"""FBref's season totals for each player in five leagues, 2017-18 to 2022-23."""

import re
from collections import defaultdict
from collections.abc import Iterator

from inference.football.records import Line
from training.sources.collector import Collector
from training.sources.reading import FormatError, SourceFile, read_archive
from training.sources.tables import SeasonTotalsRow

NAME = "FBref player seasons"
ADDRESS = (
    "https://codeload.github.com/tprior01/fbref-data/tar.gz/"
    "75ad577c4e4ac43a537ebe93c8a45777263c6fbb"
)
LEAGUES = {
    "ENG": "Premier League",
    "SPA": "La Liga",
    "GER": "Bundesliga",
    "ITA": "Serie A",
    "FRA": "Ligue 1",
}
TABLES = {
    "playingtime": {"minutes": "Min"},
    "shooting": {"goals": "Gls", "shots": "Sh", "shots_on_target": "SoT", "xg": "xG"},
    "passing": {
        "assists": "Ast",
        "xa": "xA",
        "chances_created": "KP",
        "passes": "Cmp",
        "final_third_passes": "1/3",
        "long_balls": "Cmp.3",
        "crosses": "CrsPA",
    },
    "possession": {
        "touches": "Touches",
        "box_touches": "Att Pen",
        "dribbles": "Succ",
        "dispossessed": "Dis",
    },
    "defense": {
        "tackles_won": "TklW",
        "interceptions": "Int",
        "blocks": "Sh",
        "clearances": "Clr",
        "dribbled_past": "Lost",
    },
    "misc": {"recoveries": "Recov", "aerials_won": "Won", "fouls": "Fls", "fouled": "Fld"},
    "keepers": {"saves": "Saves", "goals_conceded": "GA"},
    "keepersadv": {
        "xg_faced": "PSxG",
        "sweeper_actions": "#OPA",
        "high_claims": "Stp",
        "keeper_long_balls": "Cmp",
    },
}
MEMBERS = re.compile(rf"/data/({'|'.join(LEAGUES)})/({'|'.join(TABLES)})/(\d\d)\.csv$")
LINES = {"GK": Line.KEEPER, "DF": Line.DEFENCE, "MF": Line.MIDFIELD, "FW": Line.ATTACK}


def collect(collector: Collector) -> None:
    collector.pull_pinned(ADDRESS, read_season_totals)


def read_season_totals(file: SourceFile) -> Iterator[SeasonTotalsRow]:
    totals: dict[tuple[int, str, str], dict[str, float]] = defaultdict(dict)
    lines = {}
    for member, text in read_archive(file.stream, MEMBERS):
        league, table, last_year = member.groups()
        for record in file.parse_csv(text, ("id", "Pos", *TABLES[table].values())):
            key = (2000 + int(last_year) - 1, LEAGUES[league], record.name("id"))
            lines[key] = LINES.get(record.text("Pos")[:2])
            # A player has one line for each of his clubs.
            for name, column in TABLES[table].items():
                if (value := record.number(column)) is not None:
                    totals[key][name] = round(totals[key].get(name, 0) + value, 3)
    if not totals:
        raise FormatError("holds no player's totals")
    for key, statistics in totals.items():
        minutes = int(statistics.pop("minutes", 0))
        if minutes and (line := lines[key]):
            yield SeasonTotalsRow(*key, line, minutes, statistics)
