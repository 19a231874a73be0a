"""Reads the goals and red cards in FPL-Core-Insights' `incidents.csv`."""

from functools import partial

from inference.football.events import EventKind, Minute
from training.sources.fpl_files import LONGEST_MATCH_MINUTES, SIDES
from training.sources.reading import CsvLine, SourceFile
from training.sources.tables import EventRow

COLUMNS = ("match_id", "incident_type", "minute", "team_side", "player_id", "card_type")
GOAL_KINDS = {"penalty": EventKind.PENALTY, "owngoal": EventKind.OWN_GOAL}


def read_events(file: SourceFile, season: int) -> list[EventRow]:
    """Oldest first, where the file has them newest first."""
    lines = [
        line
        for line in reversed(file.csv(COLUMNS))
        if line.text("incident_type") == "goal" or "red" in line.text("card_type").lower()
    ]
    return file.each(lines, partial(_event, season))


def _event(season: int, line: CsvLine) -> EventRow:
    kind = GOAL_KINDS.get(line.text("goal_type").lower(), EventKind.GOAL)
    added = line.count("added_time", LONGEST_MATCH_MINUTES) or 0
    return EventRow(
        season,
        line.name("match_id"),
        kind if line.text("incident_type") == "goal" else EventKind.RED_CARD,
        line.choice("team_side", SIDES),
        Minute(line.whole("minute", LONGEST_MATCH_MINUTES), added),
        line.count("player_id"),
        line.text("player_name"),
    )
