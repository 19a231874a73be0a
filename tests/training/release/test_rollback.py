"""Which bundle a rollback goes to."""

import pytest

from inference.bundles.bundle import WEIGHTS
from training.release.rollback import NothingEarlierError, roll_back


@pytest.fixture
def trained_thrice(folder):
    for _ in range(3):
        folder.leave_the_starter()
    return folder


def rolled_back(folder):
    roll_back(folder.home)
    return folder.registry.current().name


def test_it_goes_back_one_model_at_a_time(trained_thrice):
    assert [rolled_back(trained_thrice) for _ in range(3)] == ["0002", "0001", "starter"]
    with pytest.raises(NothingEarlierError):
        roll_back(trained_thrice.home)


def test_it_passes_over_a_damaged_model(trained_thrice):
    (trained_thrice.registry.bundle("0002").folder / WEIGHTS).write_bytes(b"damaged")
    assert rolled_back(trained_thrice) == "0001"
