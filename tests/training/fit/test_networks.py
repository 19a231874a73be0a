"""The torch modules, and NumPy's run of their weights."""

import numpy as np
import pytest
import torch

from inference.forecast.features import EVIDENCE_WIDTH, VOCABULARIES, MatchInputs
from inference.forecast.mos import MOSSizes
from inference.forecast.networks import MOS_SIZES, Networks
from inference.forecast.selector import SELECTOR_FEATURES
from training.fit.networks import MOS, SELECTORS, TrainableNetworks


def test_members_are_independent_networks():
    torch.manual_seed(0)
    mos = MOS(MOSSizes((3, 5), binary=4, continuous=2, formations=6, members=2, dropout=0))
    inputs = [torch.randint(3, (2, 8, 2)), torch.rand(2, 8, 4), torch.rand(2, 8, 2)]
    before = mos(*inputs)
    inputs[2][1] += torch.rand(8, 2)
    after = mos(*inputs)
    assert [head.shape[-1] for head in after] == [6, 2, 3]
    for old, new in zip(before, after, strict=True):
        assert torch.equal(old[0], new[0])
        assert not torch.allclose(old[1], new[1])
    assert len(mos.outcome) > len(mos.style)


@pytest.mark.parametrize("rows", [1, 7])
@torch.no_grad()
def test_what_is_stored_and_served_says_what_torch_says(rows):
    torch.manual_seed(rows)
    trainable = TrainableNetworks().eval()
    for each in trainable.state_dict().values():
        if each.is_floating_point():  # The biases and running moments all start alike.
            each += torch.empty_like(each).uniform_(-0.2, 0.2)
    served = Networks.from_bytes(trainable.served().to_bytes())
    inputs = [
        torch.stack([torch.randint(size, (rows,)) for size in VOCABULARIES], dim=1),
        torch.rand(rows, MOS_SIZES.binary).round(),
        torch.randn(rows, MOS_SIZES.continuous),
        torch.randn(rows, MOS_SIZES.formations, EVIDENCE_WIDTH),
    ]
    wanted = trainable.mos(*(each.expand(MOS_SIZES.members, *each.shape) for each in inputs))
    said = served.match_outputs(MatchInputs(*(each.numpy() for each in inputs)))
    for ours, theirs in zip(said[:3], wanted[:3], strict=True):
        np.testing.assert_allclose(ours, theirs.numpy(), atol=1e-5)
    players = torch.randn(rows, SELECTOR_FEATURES)
    chances = trainable.selector(players.expand(SELECTORS, -1, -1)).mean(0).sigmoid()
    np.testing.assert_allclose(served.starting_chances(players.numpy()), chances.numpy(), atol=1e-6)


@pytest.mark.parametrize("name", ["selector.layers.0.weight", "mos.anchor.weight"])
def test_weights_for_other_inputs_or_layers_are_refused(name):
    weights = dict(TrainableNetworks().served().weights)
    with pytest.raises(ValueError):
        Networks(weights | {name: weights[name][:, 1:]})
    del weights[name]
    with pytest.raises(KeyError):
        Networks(weights)
