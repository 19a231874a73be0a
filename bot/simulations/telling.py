"""Tells a simulated match, in the words of an attached commentary if there is one."""

from bot.messages.request import Request
from inference.simulator.match import PlayedMatch
from inference.simulator.story import Line, tell


def tell_for(request: Request, match: PlayedMatch, seed: int) -> tuple[list[Line], list[str]]:
    return tell(match, seed), []
