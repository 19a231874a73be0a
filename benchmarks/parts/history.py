"""Time and memory with ten times the history, of an invented league."""

from dataclasses import is_dataclass, replace
from datetime import timedelta
from pathlib import Path

from msgspec import structs

from benchmarks.measuring import PeakMemory, in_new_process, timed
from benchmarks.stage import SEED, Stage
from benchmarks.tables import Row, Table, megabytes, met, seconds
from inference.football.records import History, Side
from inference.state.league import LeagueState
from tests.support.league import League
from tests.support.warehouse import LEAGUE_NOW, sync_folder
from training.fit.model import fit_model, with_lineups
from training.history import load_history
from training.replay import caught_up

TIMES = 10
ABOUT = 1.2  # How far over tenfold is still about tenfold.
USUAL_SIZE = 10  # Clubs: just enough matches to fit on.
SIZES = (6, 20)  # The sources have a fixed span of years, so for them the league grows instead.
YEAR = timedelta(days=365.25)
PLAYER_CODES = 10**7  # More than any one era uses.
COLUMNS = ("Work", "Matches", "Time", "Growth", "Extra memory", "Growth", "About tenfold at most")

Cost = tuple[int, float, int]  # Matches with line-ups, seconds and bytes.


def measure(stage: Stage) -> list[Table]:
    mirrors = {
        size: League(SEED, size=size).write(stage.home / str(size), until=LEAGUE_NOW)
        for size in (USUAL_SIZE, *SIZES)
    }
    warehouse = stage.home / "usual.db"
    sync_folder(warehouse, mirrors[USUAL_SIZE], LEAGUE_NOW)
    rows = [_row("Sync and read", *(in_new_process(_sync, mirrors[size]) for size in SIZES))]
    for name, work in (("Replay", _replay), ("Fit", fit_model)):
        costs = (in_new_process(_learn, work, warehouse, eras) for eras in (1, TIMES))
        rows.append(_row(name, *costs))
    return [Table("Ten times the history", COLUMNS, rows)]


def _sync(mirror: Path) -> Cost:
    warehouse = mirror.with_suffix(".db")
    with PeakMemory() as memory:
        took = timed(sync_folder, warehouse, mirror, LEAGUE_NOW) + timed(load_history, warehouse)
    return len(with_lineups(load_history(warehouse))), took, memory.peak - memory.before


def _learn(work, warehouse: Path, eras: int) -> Cost:
    with PeakMemory() as memory:
        history = _repeated(load_history(warehouse), eras)
        took = timed(work, history)
    return len(with_lineups(history)), took, memory.peak - memory.before


def _replay(history: History) -> None:
    caught_up(LeagueState(), history)


def _repeated(history: History, eras: int) -> History:
    copies = [_later(history, era) for era in range(eras)]
    return History(
        matches=tuple(match for copy in copies for match in copy.matches),
        squad_lists=tuple(squads for copy in copies for squads in copy.squad_lists),
        player_seasons=tuple(row for copy in copies for row in copy.player_seasons),
        players={code: player for copy in copies for code, player in copy.players.items()},
    )


def _later(history: History, era: int) -> History:
    """The same seasons again, with a new generation of players."""
    years = era * (1 + history.matches[-1].season - history.matches[0].season)
    offset = era * PLAYER_CODES
    players = {
        code + offset: replace(one, code=code + offset) for code, one in history.players.items()
    }

    def moved(record, moment: str, **changes):
        later = {moment: getattr(record, moment) + years * YEAR, "season": record.season + years}
        change = replace if is_dataclass(record) else structs.replace
        return change(record, **later, **changes)

    def renewed(side: Side) -> Side:
        entries = (
            structs.replace(entry, player=entry.player + offset) for entry in side.appearances
        )
        return structs.replace(side, appearances=tuple(entries))

    def relisted(listings):
        return tuple(
            structs.replace(each, player=players[each.player.code + offset]) for each in listings
        )

    return History(
        matches=tuple(
            moved(match, "kickoff", home=renewed(match.home), away=renewed(match.away))
            for match in history.matches
        ),
        squad_lists=tuple(
            moved(squads, "known_at", listings=relisted(squads.listings))
            for squads in history.squad_lists
        ),
        player_seasons=tuple(
            moved(row, "known_at", player=row.player + offset) for row in history.player_seasons
        ),
        players=players,
    )


def _row(work: str, small: Cost, large: Cost) -> Row:
    matches, time, memory = (after / before for before, after in zip(small, large, strict=True))
    return (
        work,
        f"{small[0]:,} → {large[0]:,}",
        f"{seconds(small[1])} → {seconds(large[1])}",
        f"{time:.1f}×",
        f"{megabytes(small[2])} → {megabytes(large[2])}",
        f"{memory:.1f}×",
        met(max(time, memory) <= ABOUT * matches),
    )
