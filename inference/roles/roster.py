"""The league's current players, each in the position where he mostly plays."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from inference.errors import UnknownNameError
from inference.formations import Position
from inference.league.career import Career
from inference.league.placement import SPOTS
from inference.league.state import LeagueState
from inference.names import club_index, fold, player_index
from inference.records import Player
from inference.roles.peers import Peers
from inference.roles.profiles import Profile
from inference.roles.segmenter import PositionSegmenter

POSITIONS = tuple(Position)
FEWEST_STARTS = 1.5  # Recent ones; with fewer, his position rests on the squad list.
REGULAR_MINUTES = 1200
NAME_GAP = re.compile(r"(?:['’]s)?[\s,()]+(?:(?:at|of|from)\s+)?", re.IGNORECASE)
MOST_WORDS = 8  # In a player's name and his club's together.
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
    def name(self) -> str:
        """His full name, unless fans know him by another, as with Savinho."""
        known, full = fold(self.player.name).split(), fold(self.player.full_name).split()
        return self.player.full_name if set(known[-1:]) <= set(full) else self.player.name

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
        if not (found := current.matches(typed) or self._at_club(typed)):
            raise UnknownNameError(
                f"I don’t know any player called “{typed.strip()}” in this season’s Premier League."
            )
        return self.members[current.only(typed, found)]

    def _at_club(self, typed: str) -> list[Player]:
        """Reads “Palmer (Chelsea)” and “Chelsea’s Palmer”."""
        clubs = club_index(tuple(sorted({member.club for member in self.members.values()})))
        players = player_index(tuple(self.members))
        for gap in islice(NAME_GAP.finditer(typed), MOST_WORDS):
            halves = typed[: gap.start()], typed[gap.end() :]
            for name, club in (halves, halves[::-1]):
                if named := clubs.named(club):
                    found = [
                        each for each in players.matches(name) if self.members[each].club in named
                    ]
                    if found:
                        return found
        return []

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
