"""Keeps what is served in step with the warehouse, one writer at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from inference.bundles.bundle import Bundle, Snapshot
from inference.bundles.registry import ModelRegistry, NewerRegistryError, Pointer
from inference.errors import BundleError, TouchlineError
from inference.football.leagues import playing_order
from inference.football.records import Fixture, History
from inference.football.seasons import long_date, season_name, season_of
from inference.state.league import LeagueState
from training.europe import with_europe
from training.history import join_stored
from training.release.sync_record import (
    NEEDED,
    SyncRecord,
    files_digest,
    history_digest,
    read_sync_record,
    renewed,
    with_findings,
    write_sync_record,
)
from training.replay import rebuild_snapshot, season_fixtures

CORRECTION = timedelta(days=1)  # A corrected kick-off can move the latest news back this far.
LOCK_FILE = "writer.lock"


def rebuild(home: Path, chosen: Bundle | None, last: SyncRecord | None) -> SyncRecord:
    """Publishes what the warehouse says, even if that is less than before: it may be a correction.

    Only while the warehouse is being refilled, and lacks a source, does the old state stand.
    """
    serving, old, repairs = _served(home, last)
    if chosen and (fault := fault_of(chosen)):
        raise BundleError(fault)
    bundle = chosen or serving
    since = bundle.provenance.checkpoint_season
    joined = join_stored(home, since)
    history = joined.history
    new = with_europe(rebuild_snapshot(bundle, history), joined.europe)
    drawn_on = last.drawn_on if last and not repairs else NEEDED
    is_refilling = not joined.whole_sources.issuperset(drawn_on)
    known = last.facts if last and last.since == since and not repairs else 0
    shortfall = _skipped_season(history, since, new.state)
    if is_refilling:
        shortfall = _shortfall(history, new.state, old.state, known) or shortfall
    state = replace(old.state, europe=new.state.europe) if shortfall else new.state
    listed = season_fixtures(history, state.season)
    kept = tuple(fixture for fixture in old.fixtures if fixture.season == state.season)
    are_listed = bool(listed) and not (is_refilling and _lists_less(listed, kept))
    fixtures = _with_old_dates(listed, kept) if are_listed else kept
    if chosen or repairs or not shortfall or (fixtures, new.leagues) != (old.fixtures, old.leagues):
        served = replace(old, state=state, leagues=new.leagues) if shortfall else new
        ModelRegistry(home).publish(bundle, replace(served, fixtures=fixtures))
    whole = tuple(source for source in NEEDED if source in joined.whole_sources)
    record = SyncRecord(
        since=since,
        history_digest=history_digest(joined),
        files_digest=files_digest(home),
        facts=known if shortfall else _facts(history),
        fixtures_season=state.season if are_listed else None,
        fixtures_confirmed_at=last.fixtures_confirmed_at if last and kept else None,
        shortfall=shortfall,
        unlisted_season=None if _has_squads(state) else state.season,
        repairs=tuple(repairs),
        drawn_on=drawn_on if shortfall else whole,
    )
    return with_findings(record, joined)


def _with_old_dates(listed: Iterable[Fixture], old: Iterable[Fixture]) -> tuple[Fixture, ...]:
    """A match that no source dates, and none calls off, stays when it was last said to be.

    A result that has never had a date has no place in the playing order, and is left out.
    """
    before = {fixture.id: fixture for fixture in old if fixture.kickoff}

    def dated(fixture: Fixture) -> Fixture:
        last = before.get(fixture.id)
        if last and fixture.kickoff is None and not fixture.is_off:
            return replace(
                fixture, kickoff=last.kickoff, time_is_set=last.time_is_set, reported=None
            )
        return fixture

    placed = (each for each in map(dated, listed) if each.kickoff or not each.score)
    return tuple(sorted(placed, key=playing_order))


def _served(home: Path, last: SyncRecord | None) -> tuple[Bundle, Snapshot, list[str]]:
    """Trying a bundle out means reading all of it; files that have not changed are spared."""
    registry = ModelRegistry(home)
    if last and last.files_digest == files_digest(home):
        return registry.current(), registry.snapshot(registry.pointer()), []
    return soundest_served(registry)


def soundest_served(registry: ModelRegistry) -> tuple[Bundle, Snapshot, list[str]]:
    """What is being served, with the next best in place of each damaged part, and the damage."""
    damage = []
    try:
        pointer = registry.pointer()
    except NewerRegistryError:
        raise
    except BundleError as error:
        damage.append(str(error))
        pointer = Pointer(registry.fallbacks()[0].name)
    try:
        snapshot = registry.snapshot(pointer)
    except BundleError as error:
        damage.append(str(error))
        snapshot = registry.snapshot(Pointer())
    for bundle in (registry.bundle(pointer.bundle), *registry.fallbacks(pointer.bundle)):
        if not (fault := fault_of(bundle)):
            return bundle, snapshot, list(dict.fromkeys(damage))
        damage.append(fault)
    raise BundleError(f"{damage[-1]} Reinstall Touchline.")


def fault_of(bundle: Bundle) -> str | None:
    try:
        _ = bundle.model, bundle.checkpoint()
    except BundleError as error:
        return str(error)
    return None


def _skipped_season(history: History, since: int, new: LeagueState) -> str | None:
    """After a rollback, the checkpoint may be older than any season that has been synced."""
    played = {match.season for match in history.matches if match.league.has_squads}
    skipped = set(range(since, new.season)) - played
    return f"the results of {season_name(min(skipped))}" if skipped else None


def _shortfall(history: History, new: LeagueState, old: LeagueState, known: int) -> str | None:
    """What the warehouse lacks of all that the served state knows."""
    if _is_behind(new.squads.listed_at, old.squads.listed_at):
        return f"the latest {season_name(old.season)} squads"
    if _is_behind(new.as_of, old.as_of):
        return f"the results up to {long_date(old.as_of)}"
    if _facts(history) < known:
        return "some of the results, line-ups or odds"
    return None


def _has_squads(state: LeagueState) -> bool:
    listed_at = state.squads.listed_at
    return listed_at is not None and season_of(listed_at) >= state.season


def _is_behind(new: datetime | None, old: datetime | None) -> bool:
    return old is not None and (new is None or new < old - CORRECTION)


def _facts(history: History) -> int:
    return sum(
        1
        + bool(match.home.starters or match.away.starters)
        + bool(match.pre_match or match.closing)
        for match in history.matches
    )


def _lists_less(new: tuple[Fixture, ...], old: tuple[Fixture, ...]) -> bool:
    """Whether a season's list has lost a league match or its score."""
    new, old = (tuple(fixture for fixture in each if fixture.is_league) for each in (new, old))
    scored = [sum(fixture.score is not None for fixture in each) for each in (new, old)]
    return len(new) < len(old) or scored[0] < scored[1]


class BusyError(TouchlineError):
    """Another process is writing to the data folder."""


class FolderError(TouchlineError):
    """A data folder that is full, or cannot be written."""


@contextmanager
def writer_lock(home: Path, wait: float = 0) -> Iterator[None]:
    """The right to sync, train or publish. It may be nested, and a kill releases it."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / LOCK_FILE, is_singleton=True).acquire(timeout=wait):
            yield
    except Timeout:
        raise BusyError(
            f"Another sync or training run is using {home}. Try again when it has finished."
        ) from None
    except OSError as error:
        raise FolderError(f"Could not write to {home}: {error.strerror or error}.") from error


def refresh(home: Path, bundle: Bundle | None = None) -> SyncRecord:
    """Publishes the snapshot that the warehouse implies, with `bundle` or else the serving one.

    It mends whatever is damaged.
    """
    with writer_lock(home):
        last = read_sync_record(home)
        record = renewed(home, last) if last and bundle is None else None
        if record is None:
            record = rebuild(home, bundle, last)
        write_sync_record(home, record)
        return record
