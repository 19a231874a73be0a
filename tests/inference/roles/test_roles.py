from datetime import UTC, datetime

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.football.formations import Formation, Position
from inference.football.records import STATISTICS, Appearance, Line, Match, PlayerSeason, Side
from inference.roles.archetypes import Role
from inference.roles.profiles import HOME_LEAGUE, Profiles
from inference.roles.segmenter import ROLE_SLOTS, PositionSegment, PositionSegmenter, role_slots

PASSES, SHOTS, XA = map(STATISTICS.index, ("passes", "shots", "xa"))
PASSER, STOPPER = Role(Position.CB, 0), Role(Position.CB, 1)
SEGMENT = PositionSegment(
    (PASSER, STOPPER),
    prior=(0.8,) * len(STATISTICS),
    features=("passes", "clearances"),
    lowest=(0.5, 0.4),
    highest=(1.5, 1.6),
    centres=((0.8, 0.3), (0.3, 0.6)),
)
SEGMENTER = PositionSegmenter({Position.CB: SEGMENT})


def match(statistics, season=2024, minutes=90):
    played = tuple(Appearance(n, minutes, True, None, each) for n, each in statistics.items())
    kickoff = datetime(season, 9, 1, tzinfo=UTC)
    return Match(season, "premier-league", kickoff, Side("A", 0, appearances=played), Side("B", 0))


def totals(player, statistics, league=HOME_LEAGUE):
    known_at = datetime(2022, 7, 1, tzinfo=UTC)
    return PlayerSeason(player, 2021, known_at, league, Line.DEFENCE, 900, statistics)


def after(*matches):
    profiles = Profiles()
    for each in matches:
        profiles.observe(each)
    return profiles


@given(st.floats(0.1, 10))
def test_a_providers_or_seasons_scale_changes_nothing(scale):
    first = match({1: {"passes": 60}, 2: {"passes": 20}})
    second = match({1: {"passes": 60 * scale}, 2: {"passes": 20 * scale}}, season=2025)
    assert after(first, second).of(1).indices[PASSES] == pytest.approx(1.5, abs=0.01)


def test_a_missing_statistic_is_not_a_zero():
    first = match({1: {"passes": 60, "shots": 1}, 2: {"passes": 20, "shots": 1}})
    before = after(first).of(1)
    missing = after(first, match({1: {"shots": 1}, 2: {"passes": 40}})).of(1)
    zero = after(first, match({1: {"passes": 0}, 2: {"passes": 40}})).of(1)
    assert missing.indices[PASSES] == before.indices[PASSES]
    assert missing.minutes[PASSES] == before.minutes[PASSES]
    assert zero.indices[PASSES] < before.indices[PASSES]


def test_few_minutes_lean_on_the_positions_prior():
    busy = {1: {"passes": 90}, 2: {"passes": 10}}
    assert SEGMENTER.role(Profiles(), 1, Position.CB) == STOPPER
    assert SEGMENTER.role(after(match(busy, minutes=20)), 1, Position.CB) == STOPPER
    assert SEGMENTER.role(after(*[match(busy)] * 20), 1, Position.CB) == PASSER


@given(st.integers(0, 90), st.integers(0, 20))
def test_a_role_is_that_of_the_nearer_centre(passes, clearances):
    statistics = {1: {"passes": passes, "clearances": clearances}}
    profile = after(*[match(statistics | {2: {"passes": 30, "clearances": 4}})] * 9).of(1)
    distances = np.linalg.norm(SEGMENT.point(profile) - np.array(SEGMENT.centres), axis=1)
    assert SEGMENT.role(profile).label == distances.argmin()


def test_season_totals_are_measured_against_the_premier_league_and_merged_across_leagues():
    profiles = Profiles()
    abroad = [totals(2, {"passes": 200}, "Serie A"), totals(2, {"passes": 1000}, "La Liga")]
    profiles.observe_season([totals(1, {"passes": 300}), *abroad])
    assert [profiles.of(player).indices[PASSES] for player in (1, 2)] == [1, 2]


def test_shots_seen_match_by_match_are_not_counted_again_and_understats_xa_is_left_out():
    profiles = after(match({1: {"shots": 2, "xa": 0.4}}, season=2021))
    before = profiles.of(1)
    profiles.observe_season([totals(1, {"shots": 20, "xa": 1, "passes": 300})])
    assert before.minutes[XA] == 0 < profiles.of(1).minutes[XA]
    assert profiles.of(1).minutes[SHOTS] == before.minutes[SHOTS] > 0


def test_players_long_gone_are_forgotten():
    seen = {1: 2020, 2: 2021, 3: 2024}
    profiles = after(*(match({player: {"passes": 9}}, season) for player, season in seen.items()))
    assert set(profiles.packed) == set(profiles.last_seen) == {2, 3}


def test_stored_profiles_carry_on_exactly_as_live_ones():
    first, second = (match({1: {"passes": n}, 2: {"passes": 31}}) for n in (17, 44))
    stored = msgspec.json.decode(msgspec.json.encode(after(first)), type=Profiles)
    stored.observe(second)
    assert stored == after(first, second)


def test_a_segmenter_that_has_been_used_is_stored_whole():
    SEGMENTER.role(Profiles(), 1, Position.CB)
    assert msgspec.json.decode(msgspec.json.encode(SEGMENTER), type=PositionSegmenter) == SEGMENTER


@pytest.mark.parametrize("formation", Formation)
@pytest.mark.parametrize("label", [0, 1])
def test_no_formation_overflows_the_slots(formation, label):
    roles = [Role(slot.spot.position, label, "") for slot in formation.slots]
    assert role_slots(roles).sum() == 11


def test_slots_take_the_papers_names_in_any_order():
    filled = role_slots([PASSER, STOPPER, PASSER])
    assert [ROLE_SLOTS[column] for column in np.flatnonzero(filled)] == ["CB0", "CB0B", "CB1"]
    assert (filled == role_slots([STOPPER, PASSER, PASSER])).all()
