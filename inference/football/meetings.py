"""The matches that two clubs have played against each other, and their sum."""

from datetime import datetime
from typing import NamedTuple

from inference.football.competitions import COMPETITIONS


class Meeting(NamedTuple):
    season: int
    competition: str
    kickoff: datetime
    home: str
    away: str
    score: tuple[int, int]

    @property
    def is_league(self) -> bool:
        return bool(COMPETITIONS[self.competition].tier)


class HeadToHead(NamedTuple):
    """From the first club's side."""

    since: int = 0  # The season of the first meeting that it counts.
    wins: int = 0
    draws: int = 0
    losses: int = 0
    scored: int = 0
    conceded: int = 0

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    def mirrored(self) -> "HeadToHead":
        return HeadToHead(
            self.since, self.losses, self.draws, self.wins, self.conceded, self.scored
        )

    def after(self, meeting: Meeting, club: str) -> "HeadToHead":
        scored, conceded = meeting.score if meeting.home == club else meeting.score[::-1]
        return HeadToHead(
            min(self.since or meeting.season, meeting.season),
            self.wins + (scored > conceded),
            self.draws + (scored == conceded),
            self.losses + (scored < conceded),
            self.scored + scored,
            self.conceded + conceded,
        )


class Rivalry(NamedTuple):
    league: HeadToHead = HeadToHead()
    cups: HeadToHead = HeadToHead()

    def mirrored(self) -> "Rivalry":
        return Rivalry(self.league.mirrored(), self.cups.mirrored())

    def after(self, meeting: Meeting, club: str) -> "Rivalry":
        if meeting.is_league:
            return self._replace(league=self.league.after(meeting, club))
        return self._replace(cups=self.cups.after(meeting, club))
