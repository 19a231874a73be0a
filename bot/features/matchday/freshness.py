"""Says whether the fixture list can be trusted enough to post from."""

from datetime import timedelta

from bot.core.markup import counted, duration
from bot.jobs.timetable import SYNC_EVERY, Timetable
from bot.services import Services
from inference.football.seasons import season_start

TRUSTED_FOR = timedelta(hours=24)
LAPSE = SYNC_EVERY + timedelta(minutes=15)  # Any older, and the list has missed a sync.
SUMMER_BREAK = timedelta(days=50)  # From 1 July; by then the new fixtures are long overdue.
RESULT_OVERDUE = timedelta(days=7)
OVERDUE_TOLERATED = 3  # So few may be postponements that the source has not marked.


def fixture_list_fault(services: Services) -> str:
    """A clause such as “my fixture list is stale, …”; nothing if it is sound."""
    age = fixtures_age(services)
    if age is None or not (predictor := services.predictor()).fixtures:
        return "I have no fixture list yet"
    if all(each.score for each in predictor.fixtures):  # A finished list needs no confirming.
        is_summer = services.clock() < season_start(predictor.season + 1) + SUMMER_BREAK
        return "" if is_summer else "my fixture list is stale (it is last season’s)"
    if age > TRUSTED_FOR:
        return f"my fixture list is stale (last confirmed {duration(age)} ago)"
    # A source that has stopped being updated still answers, so a sync alone proves too little.
    cutoff = services.clock() - RESULT_OVERDUE
    overdue = sum(
        each.score is None and each.kickoff is not None and predictor.as_of < each.kickoff < cutoff
        for each in predictor.fixtures
    )
    if overdue > OVERDUE_TOLERATED:
        return f"my fixture list is stale (it lacks {counted(overdue, 'result')})"
    return ""


def awaits_sync(services: Services) -> bool:
    """After downtime a match may have been moved, and the sync that would tell is on its way."""
    age = fixtures_age(services)
    has_lapsed = age is not None and age > LAPSE
    return has_lapsed and services.shared(Timetable).is_catching_up()


def silence_warning(services: Services) -> str:
    """What to tell a subscriber while nothing can be posted; else nothing."""
    fault = fixture_list_fault(services)
    return fault and (
        f"⚠️ **Nothing will be posted for now**, because {fault}. Posts start by themselves "
        "once a sync brings a fresh one; whoever runs me can try `touchline sync`."
    )


def fixtures_age(services: Services) -> timedelta | None:
    """How long ago a sync last confirmed the served fixture list; None if none ever has."""
    from training.release.sync_record import read_sync_record

    receipt = read_sync_record(services.settings.home)
    if receipt is None or receipt.fixtures_confirmed_at is None:
        return None
    return max(services.clock() - receipt.fixtures_confirmed_at, timedelta())
