"""Suggestions for the slash options that several commands have."""

from collections.abc import Mapping

from bot.messages.request import Request
from inference.names import club_index, player_index


def complete_club(request: Request, options: Mapping[str, str]) -> list[str]:
    return club_index(request.predictor.clubs).suggest(request.text)


def complete_player(request: Request, options: Mapping[str, str]) -> list[str]:
    predictor = request.predictor
    players = tuple(player for club in predictor.clubs for player in predictor.squad(club))
    return [player.full_name for player in player_index(players).suggest(request.text)]
