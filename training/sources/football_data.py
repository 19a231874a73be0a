"""football-data.co.uk: results, shots and odds for the top two divisions."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import product
from typing import IO

from inference.football.clubs import canonical
from inference.football.records import Market, Outcome
from inference.football.seasons import season_name, season_of
from training.fetch import Fetcher
from training.sources.collector import UK_TIME, Collector, season_end
from training.sources.reading import MOST_GOALS, CsvLine, MissingColumnsError, lacking, read_csv
from training.sources.tables import ResultRow, SideFigures

NAME = "football-data.co.uk"
FIRST_SEASON = 2010
DIVISIONS = {1: "E0", 2: "E1"}
REQUIRED = ("Div", "Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG", "HS", "AS", "HST", "AST")
USUAL_KICKOFF = "15:00"  # Times are given only from 2019-20.
# Prefixes of the odds columns, best first: the market's average, Pinnacle, Bet365.
PRE_MATCH = ("Avg", "BbAv", "PS", "P", "B365")
CLOSING = ("AvgC", "PSC", "PC", "B365C")
OUTCOMES, TOTALS = ("H", "D", "A"), (">2.5", "<2.5")
EVERY_MARKET_FROM = 2019  # Earlier files have no closing odds on goals, and some none at all.
PLAUSIBLE_BOOK = (0.95, 1.3)  # The sum of the inverse odds.


def address(season: int, division: int = 1) -> str:
    years = f"{season % 100:02d}{(season + 1) % 100:02d}"
    return f"https://www.football-data.co.uk/mmz4281/{years}/{DIVISIONS[division]}.csv"


def collect(collector: Collector) -> None:
    seasons = collector.seasons(FIRST_SEASON)
    for done, season in enumerate(seasons, 1):
        for division in DIVISIONS:
            read = partial(read_results, season=season, division=division)
            url = address(season, division)
            collector.pull(url, read, settles=season_end(season), optional=True)
        collector.on_progress(done / len(seasons))


def download_scores(fetcher: Fetcher, season: int) -> dict[tuple[str, str], tuple[int, int]]:
    """A Premier League season's scores, by home and away club, with no warehouse."""
    with fetcher.open(address(season)) as file:
        return {
            (row.home, row.away): (row.tallies[0].goals, row.tallies[1].goals)
            for row in read_results(file, season, 1)
        }


def read_results(file: IO[bytes], season: int, division: int) -> Iterator[ResultRow]:
    # Asked for a file that it lacks, the site may send one with a similar name.
    records = [
        record
        for record in read_csv(file, REQUIRED)
        if record.text("Div").upper() == DIVISIONS[division]
    ]
    for record in records:
        if record.text("FTHG") or record.text("FTAG"):
            yield ResultRow(
                season,
                canonical(record.name("HomeTeam")),
                canonical(record.name("AwayTeam")),
                division,
                _kickoff(record, season),
                bool(record.text("Time")),
                (_tally(record, "H"), _tally(record, "A")),
                _market(record, PRE_MATCH),
                _market(record, CLOSING),
            )
    if season >= EVERY_MARKET_FROM and (columns := _lacking_odds(records)):
        raise MissingColumnsError(columns)


def _lacking_odds(records: Sequence[CsvLine]) -> list[str]:
    """What the best book lacks, in each market for which no book is complete."""
    columns = []
    for books, bets in product((CLOSING, PRE_MATCH), (OUTCOMES, TOTALS)):
        gaps = [lacking(records, [book + bet for bet in bets]) for book in books]
        if all(gaps):
            columns += gaps[0]
    return columns


def _kickoff(record: CsvLine, season: int) -> datetime:
    day, clock = record.text("Date"), record.text("Time") or USUAL_KICKOFF
    year = "%y" if len(day) == len("31/12/99") else "%Y"
    try:
        kickoff = datetime.strptime(f"{day} {clock}", f"%d/%m/{year} %H:%M").replace(tzinfo=UK_TIME)
    except ValueError:
        raise record.fault("Date", f"a date with the day first, at {clock[:8]}") from None
    if season_of(kickoff) != season:
        raise record.fault("Date", f"a day in {season_name(season)}")
    return kickoff.astimezone(UTC)


def _tally(record: CsvLine, side: str) -> SideFigures:
    return SideFigures(
        goals=record.whole(f"FT{side}G", MOST_GOALS),
        xg=record.number(f"{side}xG", MOST_GOALS),
        shots=record.count(f"{side}S"),
        shots_on_target=record.count(f"{side}ST"),
        red_cards=record.count(f"{side}R"),
    )


def _market(record: CsvLine, books: Sequence[str]) -> Market | None:
    outcome = _chances(record, books, OUTCOMES)
    goals = _chances(record, books, TOTALS)
    return Market(Outcome(*outcome), goals[0] if goals else None) if outcome else None


def _chances(record: CsvLine, books: Sequence[str], bets: Sequence[str]) -> list[float] | None:
    """The first complete book's chances, with its margin taken out in proportion."""
    least, most = PLAUSIBLE_BOOK
    for book in books:
        inverses = [1 / odds for bet in bets if (odds := record.number(book + bet))]
        if len(inverses) == len(bets) and least <= sum(inverses) <= most:
            return [inverse / sum(inverses) for inverse in inverses]
    return None
