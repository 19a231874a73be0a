"""Caveats that the tactics room's replies share."""

from inference.forecast import SideForecast


def little_known(side: SideForecast) -> list[str]:
    if not side.is_little_known:
        return []
    return [
        f"I have seen little of {side.club} in the Premier League lately, so I lean on fantasy "
        "prices and listed positions for their XI. Treat it as a rough guess."
    ]
