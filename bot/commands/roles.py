"""`!roles`: the segmenter's map of one position."""

from collections.abc import Mapping

from bot.messages.command import Command, Option, Section
from bot.messages.completion import complete_club
from bot.messages.errors import RefusalError
from bot.messages.reply import Choice, Reply
from bot.messages.request import Request
from inference.formations import Position
from inference.names import clubs_matching
from inference.roles.positions import NOUNS, POSITION_INDEX

FILLERS = {"at", "for", "of"}
MOST_WORDS = 4  # In a position's name.


def roles(request: Request) -> Reply:
    from bot.roles.position import position_reply
    from inference.roles.roster import Roster

    predictor = request.predictor
    position, club = _read(request, predictor.clubs)
    roster = Roster(predictor.state, predictor.clubs, predictor.segmenter)
    return position_reply(position, club, roster)


def _read(request: Request, clubs: tuple[str, ...]) -> tuple[Position, str]:
    """The position and the club, in either order."""
    words = [word for word in request.text.replace(",", " ").split() if word.lower() not in FILLERS]
    readings = []
    for length in range(min(len(words), MOST_WORDS), 0, -1):
        readings.append((" ".join(words[:length]), " ".join(words[length:])))
        readings.append((" ".join(words[-length:]), " ".join(words[:-length])))
    exact = [(typed, rest) for typed, rest in readings if POSITION_INDEX.named(typed)]
    loose = [(typed, rest) for typed, rest in readings if POSITION_INDEX.matches(typed)]
    is_club = not exact and bool(clubs_matching(request.text, clubs))
    if not words or is_club:
        raise _which("Which position?", list(Position), request.club(request.text))
    if not loose:
        message = f"I don’t know a position called “{request.text.strip()}”. Choose one:"
        raise _which(message, list(Position), "")
    sound = [
        (typed, rest) for typed, rest in exact + loose if not rest or clubs_matching(rest, clubs)
    ]
    typed, rest = (sound or exact or loose)[0]
    club, found = request.club(rest), POSITION_INDEX.matches(typed)
    if len(found) > 1:
        raise _which(f"Which position do you mean by “{typed}”?", found, club)
    return found[0], club


def _which(message: str, positions: list[Position], club: str) -> RefusalError:
    choices = [
        Choice(f"{NOUNS[position].capitalize()}s", f"roles {position} {club}".strip())
        for position in positions
    ]
    return RefusalError(message, choices)


def complete_position(request: Request, options: Mapping[str, str]) -> list[str]:
    return [NOUNS[position] for position in POSITION_INDEX.suggest(request.text)]


COMMAND = Command(
    "roles",
    roles,
    Section.TACTICS,
    "A map of one position’s two roles, with a club’s players marked.",
    usage="<position> [club]",
    examples=["roles striker", "roles centre-backs Arsenal"],
    details=f"The positions are {', '.join(NOUNS.values())}. Short forms such as CB and DM work.",
    options=[
        Option("position", "Which position", required=True, complete=complete_position),
        Option("club", "Whose players to mark", complete=complete_club),
    ],
)
