"""Seasons, each known by the year in which it starts."""

from datetime import UTC, datetime

# As the sources write them, whatever the host's locale.
SHORT_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
FIRST_MONTH = 7
RESTARTED_SEASON = 2019  # Suspended by the pandemic, it ran on into August 2020.
AFTER_THE_RESTART = datetime(2020, 8, 15, tzinfo=UTC)


def season_start(season: int) -> datetime:
    """The moment between the previous season's last match and this one's first."""
    if season == RESTARTED_SEASON + 1:
        return AFTER_THE_RESTART
    return datetime(season, FIRST_MONTH, 1, tzinfo=UTC)


def season_of(moment: datetime) -> int:
    return moment.year if moment >= season_start(moment.year) else moment.year - 1


def season_name(season: int) -> str:
    return f"{season}-{(season + 1) % 100:02d}"


def long_date(moment: datetime) -> str:
    """Such as 2 January 2027; strftime has no portable way to drop the day's leading zero."""
    return f"{moment.day} {moment:%B %Y}"
