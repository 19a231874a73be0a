"""The league's current players, each in the position where he mostly plays."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from inference.formations import Position
from inference.league.placement import SPOTS
from inference.league.state import LeagueState
from inference.records import Player
from inference.roles.peers import Peers
from inference.roles.profiles import Profile
from inference.roles.segmenter import PositionSegmenter

POSITIONS = tuple(Position)
FEWEST_STARTS = 1.5  # Recent ones; with fewer, his position rests on the squad list.
_IN_POSITION = np.array([[spot.position is each for each in POSITIONS] for spot in SPOTS])


@dataclass(frozen=True, slots=True)
class Member:
    player: Player
    club: str
    position: Position
    is_placed: bool  # We have seen where he starts, so his position is no guess.
    profile: Profile


class Roster:
    def __init__(
        self, state: LeagueState, clubs: Iterable[str], segmenter: PositionSegmenter
    ) -> None:
        self.segmenter = segmenter
        self.members = {
            career.player: Member(
                career.player,
                club,
                POSITIONS[(career.spot_starts @ _IN_POSITION).argmax()],
                bool(career.spots.sum() >= FEWEST_STARTS),
                state.profiles.of(career.player.code),
            )
            for club in clubs
            for career in state.squads.of(club)
        }

    def playing(self, position: Position) -> list[Member]:
        """Those whom we have seen play mostly there."""
        members = self.members.values()
        return [member for member in members if member.is_placed and member.position is position]

    def peers(self, position: Position) -> Peers:
        profiles = {member.player: member.profile for member in self.playing(position)}
        return Peers(self.segmenter.segments[position], profiles)
