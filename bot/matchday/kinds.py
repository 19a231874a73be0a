"""The kinds of post."""

from enum import StrEnum

from inference.records import Fixture


class PostKind(StrEnum):
    PREVIEW = "preview"
    TEAM_NEWS = "team news"
    FULL_TIME = "full time"
    # Corrections, which go only to a channel that was told another time.
    POSTPONED = "postponed"
    MOVED = "new kick-off"

    def headline(self, fixture: Fixture) -> str:
        middle = "{}–{}".format(*fixture.score) if fixture.score else "vs"
        return f"{self.capitalize()}: {fixture.home} {middle} {fixture.away}"


CHOOSABLE = (PostKind.PREVIEW, PostKind.TEAM_NEWS, PostKind.FULL_TIME)
