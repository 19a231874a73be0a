"""Who is out, doubtful or banned today, by the latest team news."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from inference.football.events import red_cards_in
from inference.football.records import Fixture, Player, PlayerStatus
from inference.state.career import Career

NEWS_SEPARATOR = " - "  # As in "Knee injury - Expected back 10 Oct".
VAGUE_CAUSES = ("unspecified", "suspended")
SENT_OFF = "sent off in the last league match"


@dataclass(frozen=True, slots=True)
class Absence:
    player: Player
    status: PlayerStatus
    cause: str  # Such as "knee injury", in its source's words; nothing if it does not say.
    chance: float  # Of being available for the next match.
    back_on: datetime | None


def newly_sent_off(fixtures: Iterable[Fixture], news_at: datetime | None) -> set[int | None]:
    """Those shown red in their club's latest league match, if the team news may predate it."""
    latest = {
        club: (side, each)
        for each in fixtures
        if each.score and each.kickoff and news_at and each.kickoff >= news_at and each.is_league
        for side, club in enumerate((each.home, each.away))
    }
    return {
        card.player
        for side, each in latest.values()
        for card in red_cards_in(each.events)
        if card.side == side
    }


def absence_of(career: Career, now: datetime, sent_off: Collection[int | None]) -> Absence | None:
    """A ban ends on its day, however old the news; an injury stands until there is newer."""
    fitness = career.fitness
    if fitness.status is PlayerStatus.AVAILABLE:
        ban = Absence(career.player, PlayerStatus.SUSPENDED, SENT_OFF, 0, None)
        return ban if career.player.code in sent_off else None
    if fitness.status is PlayerStatus.SUSPENDED and fitness.back_on and fitness.back_on <= now:
        return None
    cause = fitness.news.partition(NEWS_SEPARATOR)[0].strip()
    words = [] if cause.lower().startswith(VAGUE_CAUSES) else cause.split()
    cause = " ".join(word if word.isupper() else word.lower() for word in words)
    return Absence(career.player, fitness.status, cause, fitness.chance, fitness.back_on)
