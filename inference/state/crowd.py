"""What fantasy managers make of each player. They sell one who is hurt or about to be dropped."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from inference.football.records import Listing

LEAST_OWNERSHIP = 0.1  # Per cent; the source gives no finer figure.
LEAST_SHARE = 0.0005  # Per cent of a round's transfers: about 25 of them.
FANTASY_SQUAD = 15
PLACES = 3  # Of decimals.

# Log odds of starting, fitted on those who were new to a club in the seasons up to 2022-23.
START_BASE, START_PER_PREMIUM, START_PER_FOLLOWING = -0.5, 0.4, 0.65
NO_FOLLOWING, FOLLOWING_PER_START = math.log(LEAST_OWNERSHIP), 3.0


class Crowd(NamedTuple):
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
    prices = defaultdict(list)
    for listing in listings:
        if listing.price:
            prices[listing.player.line].append(listing.price)
    usual = {line: fmean(each) for line, each in prices.items()}
    return {
        listing.player.code: _crowd(listing, listing.price - usual[listing.player.line])
        for listing in listings
        if listing.price
    }


def _crowd(listing: Listing, premium: float) -> Crowd:
    ownership, trade = (listing.ownership or 0) + LEAST_OWNERSHIP, None
    if listing.bought is not None and listing.sold is not None:
        owned = ownership / FANTASY_SQUAD
        trade = (
            round(math.log((listing.bought + LEAST_SHARE) / owned), PLACES),
            round(math.log((listing.sold + LEAST_SHARE) / owned), PLACES),
        )
    return Crowd(round(premium, PLACES), round(math.log(ownership), PLACES), trade)
