"""What fantasy managers make of each player. They sell one who is hurt or about to be dropped."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import msgspec
import numpy as np

from inference.football.records import Listing

LEAST_OWNERSHIP = 0.1  # Per cent; the source gives no finer figure.
LEAST_SHARE = 0.0005  # Per cent of a round's transfers: about 25 of them.
FANTASY_SQUAD = 15
PLACES = 3  # Of decimals.

# Log odds of starting, fitted on those who were new to a club in the seasons up to 2022-23.
START_BASE, START_PER_PREMIUM, START_PER_FOLLOWING = -0.5, 0.4, 0.65
NO_FOLLOWING, FOLLOWING_PER_START = math.log(LEAST_OWNERSHIP), 3.0


class Crowd(msgspec.Struct, array_like=True, frozen=True, gc=False):
    premium: float  # Millions above the average price in his line.
    following: float  # The log of his ownership.
    # Logs of his share of the coming round's transfers over his share of all that is owned.
    trade: tuple[float, float] | None = None  # Purchases, then sales.

    @classmethod
    def usual(cls, standing: float) -> "Crowd":
        """For a player whom no list has priced, from his share of starts."""
        return cls(0.0, NO_FOLLOWING + FOLLOWING_PER_START * standing)

    @property
    def chance_of_starting(self) -> float:
        odds = START_BASE + START_PER_PREMIUM * self.premium + START_PER_FOLLOWING * self.following
        return 1 / (1 + math.exp(-odds))


def crowds(listings: Sequence[Listing]) -> dict[int, Crowd]:
    """For each player with a price."""
    priced = [listing for listing in listings if listing.price]
    prices = defaultdict(list)
    for listing in priced:
        prices[listing.player.line].append(listing.price or 0)
    usual = {line: fmean(each) for line, each in prices.items()}
    premiums = np.array([(each.price or 0) - usual[each.player.line] for each in priced])
    ownership = np.array([each.ownership or 0 for each in priced]) + LEAST_OWNERSHIP
    shares = np.array([[each.bought for each in priced], [each.sold for each in priced]], float)
    trades = np.log((shares + LEAST_SHARE) / (ownership / FANTASY_SQUAD))  # NaN if unknown.
    columns = np.vstack([premiums, np.log(ownership), trades]).round(PLACES).tolist()
    return {
        listing.player.code: Crowd(
            premium, following, None if math.isnan(bought + sold) else (bought, sold)
        )
        for listing, premium, following, bought, sold in zip(priced, *columns, strict=True)
    }
