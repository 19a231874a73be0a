import torch

from inference.forecast.mos import MOS, MOSSizes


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
