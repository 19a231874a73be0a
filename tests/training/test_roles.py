import msgspec
import numpy as np
import pytest

from inference.football.formations import Position
from inference.football.records import STATISTICS, History
from inference.football.seasons import season_start
from inference.roles.archetypes import archetype_of
from inference.roles.profiles import Profile, Profiles, columns_of
from training.papers.roles import agreement, tells
from training.replay import between
from training.roles import (
    RoleSample,
    boruta,
    collect_samples,
    fit_segment,
    fit_segmenter,
    in_position,
)

FIRST_FPL_CORE_SEASON = 2024
MOST_TOLD = 0.08


@pytest.fixture(scope="module")
def samples(real_history):
    return collect_samples(real_history)


@pytest.fixture(scope="module")
def segmenter(real_history):
    return fit_segmenter(real_history, seed=0)


def invented_defenders(rng, is_passer, seasons):
    """Passers play for sides that have more of the ball; all else about them is noise."""
    for player, (passer, season) in enumerate(zip(is_passer, seasons, strict=True)):
        indices = rng.uniform(0.8, 1.2, len(STATISTICS))
        indices[[STATISTICS.index("passes"), STATISTICS.index("touches")]] += passer
        profile = Profile(indices, np.full(len(STATISTICS), 2000.0))
        yield RoleSample(player, season, Position.CB, profile, 45 + 10 * passer + rng.normal())


def test_boruta_keeps_what_matters_and_drops_noise():
    rng = np.random.default_rng(0)
    features = rng.random((300, 10))
    target = features[:, 2] + np.abs(features[:, 7] - 0.5) * 2 + rng.normal(0, 0.05, 300)
    kept, _ = boruta(features, target, rng)
    assert np.flatnonzero(kept).tolist() == [2, 7]


def test_planted_roles_are_found_and_the_measure_of_origin_would_catch_them():
    rng, is_passer = np.random.default_rng(0), [True, False] * 30
    seasons = [2024 if passer else 2021 for passer in is_passer]
    defenders = list(invented_defenders(rng, is_passer, seasons))
    segment = fit_segment(Position.CB, defenders, rng)
    assert [segment.role(each.profile).label == 0 for each in defenders] == is_passer
    assert set(segment.features[:2]) == {"passes", "touches"}
    assert tells(segment, defenders, seasons) == pytest.approx(1)


def test_at_least_25_statistics_are_candidates():
    assert len({column for position in Position for column in columns_of(position)}) >= 25


def test_with_no_history_everyone_still_has_a_role():
    segmenter = fit_segmenter(History(), seed=0)
    assert [segmenter.role(Profiles(), 1, each).position for each in Position] == list(Position)


def test_a_small_league_gives_two_roles_in_every_position(invented_history):
    segmenter, samples = fit_segmenter(invented_history, 0), collect_samples(invented_history)
    for position, segment in segmenter.segments.items():
        roles = {segment.role(each.profile) for each in in_position(samples, position)}
        assert roles == set(segment.roles)


@pytest.mark.parametrize("position", Position)
def test_roles_do_not_tell_providers_or_seasons_apart(segmenter, samples, position):
    segment, own = segmenter.segments[position], in_position(samples, position)
    seasons = [each.season for each in own]
    assert tells(segment, own, seasons) < MOST_TOLD
    assert tells(segment, own, [each >= FIRST_FPL_CORE_SEASON for each in seasons]) < MOST_TOLD


def test_names_hold_from_the_first_season_and_another_seed(real_history, segmenter, samples):
    early = fit_segmenter(between(real_history, None, season_start(2021)), seed=1)
    for position, segment in segmenter.segments.items():
        own = in_position(samples, position)
        assert agreement(segment, early.segments[position], own) > 0.75
        for fitted in segment, early.segments[position]:
            for role in fitted.roles:
                assert set(archetype_of(role).marks) & set(fitted.hallmarks(role.label))


def test_the_second_cluster_gains_the_most(segmenter):
    for segment in segmenter.segments.values():
        assert np.diff(segment.elbow).argmin() == 0


def test_real_profiles_stay_small(real_history):
    profiles = Profiles()
    for match in real_history.matches:
        profiles.observe(match)
    assert len(profiles.packed) > 700
    assert len(msgspec.json.encode(profiles)) < 400_000
