"""The league's current players, each in the position where he mostly plays."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from inference.errors import UnknownNameError
from inference.formations import Position
from inference.league.career import Career
from inference.league.placement import SPOTS
from inference.league.state import LeagueState
from inference.names import player_index
from inference.records import Player
from inference.roles.peers import Peers
from inference.roles.profiles import Profile
from inference.roles.segmenter import PositionSegmenter

POSITIONS = tuple(Position)
FEWEST_STARTS = 1.5  # Recent ones; with fewer, his position rests on the squad list.
REGULAR_MINUTES = 1200
_IN_POSITION = np.array([[spot.position is each for each in POSITIONS] for spot in SPOTS])


@dataclass(frozen=True, slots=True)
class Member:
    player: Player
    club: str
    position: Position
    is_placed: bool  # We have seen where he starts, so his position is no guess.
    profile: Profile
    last_season: int  # The latest in which we have seen him play; 0 if none.
    is_stale: bool  # That was before last season.

    @property
    def is_regular(self) -> bool:
        return self.profile.detailed_minutes >= REGULAR_MINUTES and not self.is_stale


class Roster:
    def __init__(
        self, state: LeagueState, clubs: Iterable[str], segmenter: PositionSegmenter
    ) -> None:
        self.segmenter = segmenter
        self.members = {
            career.player: _member(career, club, state)
            for club in clubs
            for career in state.squads.of(club)
        }
        careers = state.squads.careers.values()
        self._departed = tuple(each.player for each in careers if each.player not in self.members)

    def find(self, typed: str) -> Member:
        """A name spelled like that of one who has left is no misspelling of one who has not."""
        current = player_index(tuple(self.members))
        if not current.spelled(typed) and (gone := player_index(self._departed).spelled(typed)):
            who = gone[0].full_name if len(gone) == 1 else typed.strip()
            raise UnknownNameError(f"“{who}” is not in any Premier League squad this season.")
        if not (found := current.matches(typed)):
            raise UnknownNameError(
                f"I don’t know any player called “{typed.strip()}” in this season’s Premier League."
            )
        return self.members[current.only(typed, found)]

    def playing(self, position: Position) -> list[Member]:
        """Those whom we have seen play mostly there."""
        members = self.members.values()
        return [member for member in members if member.is_placed and member.position is position]

    def peers(self, position: Position) -> Peers:
        profiles = {member.player: member.profile for member in self.playing(position)}
        return Peers(self.segmenter.segments[position], profiles)


def _member(career: Career, club: str, state: LeagueState) -> Member:
    last_season = state.profiles.last_seen.get(career.player.code, 0)
    return Member(
        career.player,
        club,
        POSITIONS[(career.spot_starts @ _IN_POSITION).argmax()],
        is_placed=bool(career.spots.sum() >= FEWEST_STARTS),
        profile=state.profiles.of(career.player.code),
        last_season=last_season,
        is_stale=last_season < state.season - 1,
    )
