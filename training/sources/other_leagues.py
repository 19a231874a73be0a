"""football-data.co.uk's 16 divisions beyond England's top two, and its list of coming matches.

They are a source of their own, so that their failures never count against the Premier League's.
"""

from functools import partial

from inference.football.clubs import canonical_in
from inference.football.competitions import COMPETITIONS, TABLE_LEAGUES
from inference.football.records import MatchStatus
from inference.football.seasons import season_of
from training.sources import football_data
from training.sources.collector import Collector, season_end
from training.sources.reading import CsvLine, SourceFile
from training.sources.tables import OtherLeagueRow

NAME = "football-data’s other leagues"
FIRST_SEASON = 2015
FIXTURES = "https://www.football-data.co.uk/fixtures.csv"
LEAGUES = [
    league
    for league in COMPETITIONS.values()
    if football_data.NAME in league.source_names and league not in football_data.LEAGUES
]
SCHEDULED = {
    league.source_names[football_data.NAME]: league
    for league in TABLE_LEAGUES
    if not league.has_squads
}


def collect(collector: Collector) -> None:
    """A file that only feeds the ratings, or is not out yet, is asked about once a day."""
    today = collector.now.replace(hour=0, minute=0, second=0, microsecond=0)
    seasons = collector.seasons(FIRST_SEASON)
    for done, season in enumerate(seasons, 1):
        for league in LEAGUES:
            read = partial(
                football_data.read_results, season=season, league=league, kind=OtherLeagueRow
            )
            url, settles = football_data.address(season, league), season_end(season)
            if not (league.has_table and collector.holds(url)):
                settles = min(settles, today)
            collector.pull(url, read, season, settles=settles, optional=True)
        collector.on_progress(done / len(seasons))
    when = None if collector.holds(FIXTURES) else today
    collector.pull(FIXTURES, read_fixtures, collector.season, settles=when, optional=True)


def read_fixtures(file: SourceFile) -> list[OtherLeagueRow]:
    lines = file.csv(("Div", "Date", "HomeTeam", "AwayTeam"))
    return file.each([line for line in lines if line.text("Div") in SCHEDULED], _fixture)


def _fixture(line: CsvLine) -> OtherLeagueRow:
    league, kickoff = SCHEDULED[line.text("Div")], football_data.read_kickoff(line)
    return OtherLeagueRow(
        season_of(kickoff),
        league.key,
        canonical_in(league.country, line.name("HomeTeam")),
        canonical_in(league.country, line.name("AwayTeam")),
        kickoff,
        MatchStatus.SCHEDULED,
        has_time=bool(line.text("Time")),
    )
