"""The slash options that spell out a match."""

import re
from collections.abc import Mapping

from bot.forecasts.wishes import squad_players
from bot.messages.command import Option
from bot.messages.completion import complete_club
from bot.messages.request import Request
from inference.forecast import Venue
from inference.formations import Formation
from inference.names import find_club


def complete_players(request: Request, options: Mapping[str, str]) -> list[str]:
    """Completes the last name of a list, from the clubs named so far."""
    predictor = request.predictor
    clubs = [request.club(options.get("club", ""))]
    if options.get("opponent"):
        clubs.append(find_club(options["opponent"], predictor.clubs))
    squads = squad_players(predictor, clubs)
    *done, typing = (name.strip() for name in re.split(r"[,;]", request.text))
    taken = {player for name in done for player in squads.named(name)}
    names = (
        player.name if squads.named(player.name) == [player] else player.full_name
        for player in squads.suggest(typing)
        if player not in taken
    )
    return [", ".join([*done, name]) for name in names]


FORMATIONS = [formation.value for formation in Formation]
MATCH_OPTIONS = (
    Option("club", "The club whose side to take; yours by default", complete=complete_club),
    Option("opponent", "By default, the club’s next one", "vs {}", complete=complete_club),
    Option("venue", "By default, that of the next such match", choices=[*map(str, Venue)]),
    Option("with", "Starters for either side, with commas", "with {}", complete=complete_players),
    Option("without", "Players to leave out", "without {}", complete=complete_players),
    Option("formation", "The club’s formation", "in {}", choices=FORMATIONS),
    Option("opponent_formation", "The opponent’s formation", "against {}", choices=FORMATIONS),
)
