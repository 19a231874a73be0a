"""Percentages as they are shown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.markup import percents


@pytest.mark.parametrize(
    ("chances", "shown"),
    [
        ((0.456, 0.267, 0.277), ["45%", "27%", "28%"]),
        ((0.454, 0.273, 0.273), ["46%", "27%", "27%"]),
        ((0.997, 0.002, 0.001), [">99%", "<1%", "<1%"]),
        ((0.0, 1.0, 0.0), ["0%", "100%", "0%"]),
    ],
)
def test_rounding(chances, shown):
    assert percents(chances) == shown


@given(st.lists(st.floats(0.03, 1), min_size=3, max_size=3))
def test_they_total_100_and_each_is_within_a_point(weights):
    chances = [weight / sum(weights) for weight in weights]
    points = [int(each.removesuffix("%")) for each in percents(chances)]
    assert sum(points) == 100
    assert points == pytest.approx([100 * chance for chance in chances], abs=1)
