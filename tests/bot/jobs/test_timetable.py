"""When syncs and polls are due."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.jobs import timetable
from inference.football.records import Fixture, TeamSheet

KICKOFF = datetime(2026, 10, 24, 14, tzinfo=UTC)
MINUTE = timedelta(minutes=1)
FIXTURE = Fixture(2026, "Everton", "Fulham", KICKOFF)
SHEET = TeamSheet(tuple(range(11)), None)


@pytest.fixture
def table():
    return timetable.Timetable()


def pauses(interval, outcomes):
    now, minutes = KICKOFF, []
    for failed in outcomes:
        interval.note(now, failed=failed)
        minutes.append(next(each for each in range(999) if interval.is_due(now + each * MINUTE)))
        now += minutes[-1] * MINUTE
    return minutes


def test_failures_back_off_to_a_limit_and_a_success_restores_the_interval(table):
    outcomes = [False, *[True] * 7, False]
    assert pauses(table.sync, outcomes) == [120, 5, 10, 20, 40, 80, 120, 120, 120]
    assert pauses(table.poll, outcomes) == [2, 4, 8, 16, 16, 16, 16, 16, 2]


def test_a_clock_that_is_put_back_does_not_stop_syncing(table):
    table.sync.note(KICKOFF, failed=False)
    assert table.sync.is_due(KICKOFF - timedelta(days=365))


@pytest.mark.parametrize(
    ("changes", "minutes"),
    [
        ({}, [*range(-80, 0), *range(108, 241)]),
        ({"home_sheet": SHEET}, [*range(-80, 0), *range(108, 241)]),
        ({"home_sheet": SHEET, "away_sheet": SHEET}, [*range(108, 241)]),
        ({"score": (0, 0)}, []),
        ({"kickoff": None}, []),
    ],
)
def test_the_feed_is_wanted_only_while_something_is_awaited(changes, minutes):
    fixtures = [replace(FIXTURE, **changes)]
    day = range(-720, 720)
    assert [each for each in day if timetable.awaited(fixtures, KICKOFF + each * MINUTE)] == minutes
