"""Invented results for other leagues and the cups, in their sources' layouts."""

from datetime import UTC, datetime
from urllib.parse import urlsplit

from inference.football.competitions import COMPETITIONS
from training.sources import football_data, openfootball, other_leagues

SEASON = 2026
AUTUMN = datetime(2026, 10, 1, 12, tzinfo=UTC)
HEADER = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG," + ",".join(
    book + bet for book in ("Avg", "AvgC") for bet in ("H", "D", "A", ">2.5", "<2.5")
)
EVENS = "2.7,3.3,2.7"


def result(home, away, day="12/09/2026", score="1,0", odds=EVENS):
    return f"{day},20:00,{home},{away},{score}" + 2 * f",{odds},1.9,1.9"


def write_league(mirror, key, *rows, season=SEASON):
    league = COMPETITIONS[key]
    lines = [f"{league.source_names[football_data.NAME]},{row}" for row in rows]
    return _write(mirror, football_data.address(season, league), HEADER, *lines)


def write_fixtures(mirror, *rows):
    return _write(mirror, other_leagues.FIXTURES, "\ufeffDiv,Date,Time,HomeTeam,AwayTeam", *rows)


def write_cup(mirror, key, *lines, season=SEASON):
    return _write(mirror, openfootball.address(season, COMPETITIONS[key]), *lines)


def _write(mirror, url, *lines):
    path = mirror / urlsplit(url).netloc / urlsplit(url).path.lstrip("/")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path
