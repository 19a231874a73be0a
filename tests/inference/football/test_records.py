from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from inference.football.clubs import CLUBS
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE, Format
from inference.football.records import Fixture, MatchStatus, TeamSheet

KICKOFF = datetime(2026, 8, 29, 14, tzinfo=UTC)
MATCH = Fixture(2026, "Tottenham", "Everton", KICKOFF)
XI = TeamSheet(tuple(range(11)), None)


def test_an_identity_survives_a_new_date_and_a_result():
    moved = replace(MATCH, kickoff=KICKOFF + timedelta(days=90), gameweek=20, score=(1, 0))
    assert MATCH.id == moved.id == "premier-league 2026 Tottenham v Everton"


def test_a_league_meeting_two_legs_and_a_second_meeting_are_told_apart():
    first_leg = replace(MATCH, competition="champions-league")
    second_leg = replace(first_leg, home="Everton", away="Tottenham")
    others = replace(first_leg, meeting=2), replace(MATCH, season=2027)
    assert len({each.id for each in (MATCH, first_leg, second_leg, *others)}) == 5


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({}, "scheduled"),
        ({"home_sheet": XI}, "scheduled"),
        ({"kickoff": None, "reported": MatchStatus.SCHEDULED}, "scheduled"),
        ({"home_sheet": XI, "away_sheet": XI}, "announced"),
        ({"home_sheet": XI, "away_sheet": XI, "reported": MatchStatus.IN_PLAY}, "in play"),
        ({"score": (0, 0), "reported": MatchStatus.IN_PLAY}, "finished"),
        ({"kickoff": None}, "postponed"),
        ({"kickoff": None, "reported": MatchStatus.ABANDONED}, "abandoned"),
    ],
)
def test_a_match_has_one_status(change, status):
    fixture = replace(MATCH, **change)
    assert (fixture.status, fixture.is_off) == (status, status in ("postponed", "abandoned"))


def test_the_competitions_data_holds_together():
    assert (PREMIER_LEAGUE.rounds, PREMIER_LEAGUE.deductions[2023]["Everton"]) == (38, 8)
    for each in COMPETITIONS.values():
        assert bool(each.tier and each.size) == (
            each.format in (Format.LEAGUE, Format.SPLIT_LEAGUE)
        )
        assert bool(each.tie_breaks) == each.has_table
        assert all(1 <= zone.first <= zone.last <= each.size for zone in each.zones)
        assert all(clubs.keys() <= CLUBS.keys() for clubs in each.deductions.values())
    names = [name for each in COMPETITIONS.values() for name in each.source_names.items()]
    assert len(names) == len(set(names))
