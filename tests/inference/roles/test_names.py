"""Each role's name is true of the starter's players who have it."""

import numpy as np
import pytest

from inference.analysis.players import PlayerDirectory
from inference.football.formations import Formation, Position
from inference.football.records import STATISTICS
from inference.forecast import Plan
from inference.predictor import Predictor
from inference.roles.archetypes import ARCHETYPES, POSITION_NOUNS

# What the words of the first name claim that he does more, and less, than the second.
CLAIMS = {
    Position.GK: ("short-passing keeper", "passes", "keeper_long_balls"),
    Position.CB: ("ball-playing defender", "passes", "clearances"),
    Position.WB: ("attacking full-back", "box_touches", "clearances"),
    Position.DMF: ("deep-lying playmaker", "chances_created", "clearances"),
    Position.CMF: ("attacking eight", "box_touches", "interceptions"),
    Position.AMF: ("advanced ten", "box_touches", "interceptions"),
    Position.WING: ("wide forward", "box_touches", "clearances"),
    Position.FW: ("out-and-out striker", "aerials_won", "chances_created"),
}


@pytest.fixture(scope="module")
def predictor(tmp_path_factory):
    return Predictor.load(tmp_path_factory.mktemp("empty"))


@pytest.fixture(scope="module")
def directory(predictor):
    return PlayerDirectory(predictor.state, predictor.clubs, predictor.segmenter)


@pytest.mark.parametrize("position", Position)
def test_a_name_holds_for_four_pairs_of_players_in_five(directory, position):
    name, more, less = CLAIMS[position]
    peers = directory.peers(position)
    balances = {True: [], False: []}
    for profile in peers.profiles.values():
        rates = dict(zip(STATISTICS, profile.estimate(np.array(peers.segment.prior)), strict=True))
        balances[peers.segment.role(profile).name == name].append(rates[more] / rates[less])
    assert np.greater.outer(balances[True], balances[False]).mean() > 0.8
    assert ARCHETYPES[position][0].name == name
    assert all(len(each.name) <= 22 for each in ARCHETYPES[position])


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("Haaland", "out-and-out striker"),
        ("Donnarumma", "short-passing keeper"),
        ("Pickford", "long-kicking keeper"),
        ("Marmoush", "link-up forward"),
    ],
)
def test_roles_that_a_fan_would_know(directory, name, role):
    (member,) = (each for each in directory.members.values() if name in each.player.full_name)
    assert directory.segmenter.segments[member.position].role(member.profile).name == role


def test_a_player_has_one_role_wherever_he_is_picked(predictor, directory):
    names = []
    for club, opponent in zip(predictor.clubs[:8], predictor.clubs[8:], strict=False):
        plan = Plan(formation=Formation.F352)
        forecast = predictor.predict(club, opponent, plan=plan)
        for pick in (pick for side in forecast.sides for pick in side.lineup.picks):
            member = directory.members[pick.player]
            own = directory.segmenter.segments[member.position].role(member.profile).name
            assert pick.role.name in (own, POSITION_NOUNS[pick.slot.spot.position])
            names.append(pick.role.name == own)
    assert 0.5 < np.mean(names) < 1
