"""football-data.co.uk: results, shots and odds. This source is England's top two divisions."""

import math
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import product

from inference.football.clubs import canonical_in
from inference.football.competitions import CHAMPIONSHIP, PREMIER_LEAGUE, Competition
from inference.football.records import Market, MatchStatus, Outcome
from inference.football.seasons import season_name, season_of
from training.fetch import Fetcher
from training.sources.collector import Collector, season_end
from training.sources.reading import (
    MOST_GOALS,
    MOST_RED_CARDS,
    MOST_SHOTS,
    MOST_XG,
    UK_TIME,
    CsvLine,
    SourceFile,
    lacking,
)
from training.sources.tables import MatchRow, SideFigures

NAME = "football-data.co.uk"
FIRST_SEASON = 2010
LEAGUES = (PREMIER_LEAGUE, CHAMPIONSHIP)
REQUIRED = ("Div", "Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG")
SHOTS = ("HS", "AS", "HST", "AST")  # Some other leagues' files lack them.
USUAL_KICKOFF = "15:00"  # Times are given only from 2019-20.
# Prefixes of the odds columns, best first: the market's average, Pinnacle, Bet365.
PRE_MATCH = ("Avg", "BbAv", "PS", "P", "B365")
CLOSING = ("AvgC", "PSC", "PC", "B365C")
OUTCOMES, TOTALS = ("H", "D", "A"), (">2.5", "<2.5")
EVERY_MARKET_FROM = 2019  # Earlier files have no closing odds on goals, and some none at all.
PLAUSIBLE_BOOK = (0.95, 1.3)  # The sum of the inverse odds.
LONGEST_ODDS = 150
LARGEST_SWING = 2.0  # In the log odds of a home win against an away win; the record is 1.4.


def address(season: int, league: Competition = PREMIER_LEAGUE) -> str:
    years = f"{season % 100:02d}{(season + 1) % 100:02d}"
    return f"https://www.football-data.co.uk/mmz4281/{years}/{league.source_names[NAME]}.csv"


def collect(collector: Collector) -> None:
    seasons = collector.seasons(FIRST_SEASON)
    for done, season in enumerate(seasons, 1):
        for league in LEAGUES:
            read = partial(read_results, season=season, league=league)
            url = address(season, league)
            collector.pull(url, read, season, settles=season_end(season), optional=True)
        collector.on_progress(done / len(seasons))


def download_scores(fetcher: Fetcher, season: int) -> dict[tuple[str, str], tuple[int, int]]:
    """A Premier League season's scores, by home and away club, with no warehouse."""
    with fetcher.open(address(season)) as stream:
        return {
            (row.home, row.away): (row.figures[0].goals, row.figures[1].goals)
            for row in read_results(SourceFile(stream), season, PREMIER_LEAGUE)
            if row.figures
        }


def read_results(
    file: SourceFile, season: int, league: Competition, kind: type[MatchRow] = MatchRow
) -> list[MatchRow]:
    required = REQUIRED + SHOTS if league in LEAGUES else REQUIRED
    # Asked for a file that it lacks, the site may send one with a similar name.
    lines = [line for line in file.csv(required) if line.text("Div") == league.source_names[NAME]]
    if season >= EVERY_MARKET_FROM:
        file.note_lacking(list(_lacking_odds(lines)))
    played = [line for line in lines if line.text("FTHG") or line.text("FTAG")]
    return file.each(played, partial(_result, kind, season, league))


def _lacking_odds(lines: Sequence[CsvLine]) -> Iterator[str]:
    """What the best book lacks, in each market for which no book is complete."""
    for books, bets in product((CLOSING, PRE_MATCH), (OUTCOMES, TOTALS)):
        gaps = [lacking(lines, [book + bet for bet in bets]) for book in books]
        if all(gaps):
            yield from gaps[0]


def _result(kind: type[MatchRow], season: int, league: Competition, line: CsvLine) -> MatchRow:
    pre_match, closing = _market(line, PRE_MATCH), _market(line, CLOSING)
    if pre_match and closing and abs(_log_odds(closing) - _log_odds(pre_match)) > LARGEST_SWING:
        line.faults.append(f"has closing odds on line {line.line} that are nothing like its others")
        pre_match = closing = None  # There is no telling which are wrong.
    kickoff = read_kickoff(line)
    if season_of(kickoff) != season:
        raise line.fault("Date", f"a day in {season_name(season)}")
    return kind(
        season,
        league.key,
        canonical_in(league.country, line.name("HomeTeam")),
        canonical_in(league.country, line.name("AwayTeam")),
        kickoff,
        MatchStatus.FINISHED,
        (_figures(line, "H"), _figures(line, "A")),
        has_time=bool(line.text("Time")),
        pre_match=pre_match,
        closing=closing,
    )


def read_kickoff(line: CsvLine) -> datetime:
    day, clock = line.text("Date"), line.text("Time") or USUAL_KICKOFF
    year = "%y" if len(day) == len("31/12/99") else "%Y"
    try:
        kickoff = datetime.strptime(f"{day} {clock}", f"%d/%m/{year} %H:%M").replace(tzinfo=UK_TIME)
    except ValueError:
        raise line.fault("Date", f"a date with the day first, at {clock[:8]}") from None
    return kickoff.astimezone(UTC)


def _figures(line: CsvLine, side: str) -> SideFigures:
    return SideFigures(
        goals=line.whole(f"FT{side}G", MOST_GOALS),
        xg=line.number(f"{side}xG", MOST_XG),
        shots=line.count(f"{side}S", MOST_SHOTS),
        shots_on_target=line.count(f"{side}ST", MOST_SHOTS),
        red_cards=line.count(f"{side}R", MOST_RED_CARDS),
    )


def _market(line: CsvLine, books: Sequence[str]) -> Market | None:
    outcome = _chances(line, books, OUTCOMES)
    goals = _chances(line, books, TOTALS)
    return Market(Outcome(*outcome), goals[0] if goals else None) if outcome else None


def _chances(line: CsvLine, books: Sequence[str], bets: Sequence[str]) -> list[float] | None:
    """The first complete book's chances, with its margin taken out in proportion."""
    least, most = PLAUSIBLE_BOOK
    for book in books:
        inverses = [1 / odds for bet in bets if (odds := line.number(book + bet, LONGEST_ODDS))]
        if len(inverses) == len(bets) and least <= sum(inverses) <= most and max(inverses) < 1:
            return [inverse / sum(inverses) for inverse in inverses]
    return None


def _log_odds(market: Market) -> float:
    return math.log(market.outcome.win / market.outcome.loss)
