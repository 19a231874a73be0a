"""The errors that people can cause or fix; each message is fit to show them."""

from collections.abc import Sequence


class TouchlineError(Exception):
    """The root of every expected failure."""


class UnknownNameError(TouchlineError):
    """A club, player, nation or formation that we do not know."""


class AmbiguousNameError(TouchlineError):
    """Text that could mean several things, each of which `candidates` names unambiguously."""

    def __init__(self, typed: str, candidates: Sequence[str]) -> None:
        *others, last = candidates
        listed = f"{', '.join(others)} or {last}" if others else last
        super().__init__(f"By “{typed}”, do you mean {listed}?")
        self.typed = typed
        self.candidates = tuple(candidates)


class ImpossibleMatchError(TouchlineError):
    """A match or line-up that cannot be played as asked."""


class UnknownSquadError(TouchlineError):
    """A question about the players of a club that we only rate."""

    def __init__(self, club: str, *, is_in_the_league: bool = False) -> None:
        owner = f"{club}’" if club.endswith("s") else f"{club}’s"
        reason = "I follow only the Premier League’s players"
        if is_in_the_league:
            reason = "this season’s squad lists have not reached me yet"
        super().__init__(f"I don’t know {owner} squad: {reason}.")


class BundleError(TouchlineError):
    """A stored model or state that is missing, damaged or too new."""
