"""The fantasy game's past rounds, from vaastav's archive: each deadline's squads and transfers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from inference.football.clubs import canonical
from inference.football.records import PlayerStatus
from training.sources.fpl_core import deadline
from training.sources.fpl_files import transfer_shares
from training.sources.reading import CsvLine, SourceFile
from training.sources.tables import PlayerNews, RoundListRow

# Every other column was written after the round's matches.
REQUIRED = (
    *("element", "team", "fixture", "was_home", "kickoff_time"),
    *("value", "selected", "transfers_in", "transfers_out"),
)
SQUAD_SIZE = 15  # Of a fantasy team.
PRICE_UNIT = 0.1  # Millions.
HAS_LEFT = "u"


class _Entry(NamedTuple):
    club: str
    price: float
    owners: int
    bought: float | None = None
    sold: float | None = None


class FantasySeason:
    """Gathers one season's files, which an archive gives in any order."""

    def __init__(self, season: int) -> None:
        self._season = season
        self._rounds: dict[int, tuple[datetime, dict[int, _Entry]]] = {}
        self._departures: dict[int, datetime] = {}

    def add_round(self, file: SourceFile, gameweek: int, text: str) -> None:
        lines = file.parse_csv(text, REQUIRED)
        kickoffs = {line.text("kickoff_time"): line for line in lines}.values()
        if not (start := deadline(_moment(line, "kickoff_time") for line in kickoffs)):
            return
        clubs = _clubs(lines)
        players = {line.whole("element"): line for line in lines}  # Once, if he plays twice.
        shares = transfer_shares(players, "transfers_in", "transfers_out")
        entries = {
            player: _Entry(
                clubs[_side(line)],
                round(line.whole("value") * PRICE_UNIT, 1),
                line.whole("selected"),
                *shares[player],
            )
            for player, line in players.items()
        }
        self._rounds[gameweek] = start, entries

    def add_players(self, lines: Sequence[CsvLine]) -> None:
        """The game goes on listing those who have left, but dates the news of their leaving."""
        for line in lines:
            if line.text("status") == HAS_LEFT and (left := _moment(line, "news_added")):
                self._departures[line.whole("id")] = left

    def rows(self) -> Iterator[RoundListRow]:
        """A club with no match in a round keeps its list from the round before."""
        entries: dict[int, _Entry] = {}
        for gameweek, (start, own) in sorted(self._rounds.items()):
            idle = entries.keys() - own.keys()
            entries = own | {key: entries[key]._replace(bought=None, sold=None) for key in idle}
            yield RoundListRow(self._season, gameweek, start, self._squads(entries, start))

    def _squads(self, entries: Mapping[int, _Entry], now: datetime) -> dict[str, list[PlayerNews]]:
        teams = max(sum(entry.owners for entry in entries.values()) / SQUAD_SIZE, 1)
        squads = defaultdict(list)
        for player, (club, price, owners, bought, sold) in sorted(entries.items()):
            if self._departures.get(player, now) >= now:
                ownership = round(100 * owners / teams, 1)  # No finer than the live source's.
                squads[club].append(
                    PlayerNews(
                        player, PlayerStatus.AVAILABLE, None, "", price, ownership, 0, bought, sold
                    )
                )
        return squads


def _side(line: CsvLine) -> tuple[str, str]:
    return line.text("fixture"), line.text("was_home")


def _clubs(lines: Sequence[CsvLine]) -> dict[tuple[str, str], str]:
    """A row's own club may be one that he joined after the match, so each side's rows vote."""
    votes = Counter((_side(line), line.text("team")) for line in lines)
    return {side: canonical(name) for (side, name), _ in reversed(votes.most_common())}


def _moment(line: CsvLine, column: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(line.text(column))
    except ValueError:
        return None
    return moment if moment.tzinfo else None
