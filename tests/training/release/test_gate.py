"""The gate, on a real fit of the invented league and on copies with one part broken."""

from dataclasses import replace

import pytest
import torch

from training.fit.networks import TrainableNetworks
from training.release import gate

MEASURES = ["results", "chances", "goals", "possession", "style", "formation", "starters"]
POSSESSION, HOME_WIN, DRAW, AWAY_WIN, GOALS = 0, 1, 2, 3, slice(4, 6)  # The anchor's outputs.


@pytest.fixture(scope="module")
def matches(fitted):
    return fitted.held_out


@pytest.fixture
def judge(fitted, invented_history, matches):
    """Each model is the sound one, unless a change to its networks is given."""

    def changed(change):
        networks, weights = TrainableNetworks(), fitted.model.networks.weights
        networks.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})
        torch.manual_seed(0)
        with torch.no_grad():
            change(networks)
        return replace(fitted.model, networks=networks.served())

    def run(new=sound, twin=sound, serving=sound):
        latest, models = matches[-40:], map(changed, (new, twin, serving))
        return gate.judge(*models, invented_history, latest, fitted.openings[latest[0].season])

    return run


def sound(networks):
    pass


def untrained(networks):
    networks.load_state_dict(TrainableNetworks().state_dict())


def untrained_selector(networks):
    networks.selector = TrainableNetworks().selector


def untrained_formation(networks):
    fresh = TrainableNetworks().mos
    networks.mos.evidence, networks.mos.evidence_anchor = fresh.evidence, fresh.evidence_anchor


def even_possession(networks):
    networks.mos.anchor.weight[..., POSSESSION] = 0


def unsure_style(networks):
    networks.mos.mos.style[-1].bias[..., 1] -= 100


def too_many_draws(networks):
    networks.mos.anchor.bias[..., DRAW] += 0.7


def too_many_goals(networks):
    networks.mos.anchor.bias[..., GOALS] += 0.25


def backs_the_loser(networks):
    networks.mos.anchor.weight[..., [HOME_WIN, AWAY_WIN]] *= -1


def certain(networks):
    networks.mos.anchor.weight[..., [HOME_WIN, AWAY_WIN]] *= 10


def slightly_too_many_goals(networks):
    networks.mos.anchor.bias[..., GOALS] += 0.065


def not_a_number(networks):
    next(networks.mos.parameters()).fill_(torch.nan)


def test_a_sound_fit_passes_on_matches_that_its_twin_has_not_seen(
    fitted, invented_history, matches
):
    verdict = gate.judge(fitted.model, fitted.twin, fitted.model, invented_history, matches)
    assert (verdict.unseen, verdict.objections) == (len(matches), ())
    assert [score.measure for score in verdict.scores] == MEASURES
    assert all(0 < score.error < score.baseline_error for score in verdict.scores)


@pytest.mark.parametrize(
    ("change", "measures"),
    [
        (untrained, "chances, goals, possession, style, formation, starters"),
        (untrained_selector, "starters"),
        (untrained_formation, "formation"),
        (even_possession, "possession, style"),
        (unsure_style, "style"),
        (too_many_draws, "chances"),
        (too_many_goals, "goals"),
        (backs_the_loser, "results, chances"),
    ],
)
def test_a_broken_part_is_named_even_if_the_old_model_is_no_better(judge, change, measures):
    (objection,) = judge(new=change, serving=change).objections
    assert objection.startswith("it falls short on")
    assert measures in objection


def test_a_fit_that_fails_on_new_matches_is_refused(judge):
    verdict = judge(twin=untrained_formation)
    assert verdict.objections == ("it falls short on formation",)
    assert [each.measure for each in verdict.scores if each.error > 2 * each.baseline_error] == [
        "formation"
    ]


def test_beating_the_baselines_does_not_excuse_losing_to_the_old_model(judge):
    assert judge(new=slightly_too_many_goals).objections == (
        "it is clearly worse than the old one on goals",
    )
    assert not judge(serving=slightly_too_many_goals).objections


@pytest.mark.parametrize(
    ("changes", "objection"),
    [
        ({"new": not_a_number}, "some of its weights are not numbers"),
        ({"twin": not_a_number}, "some of its weights are not numbers"),
        ({"new": certain}, "it treats a result as certain"),
    ],
)
def test_nonsense_is_refused(judge, changes, objection):
    assert objection in judge(**changes).objections
