"""Reads how and where each shot was taken, from FPL-Core-Insights' `shots.csv`."""

from collections import defaultdict

from inference.football.shots import Shot, Situation
from training.sources.reading import FLAGS, CsvLine, SourceFile
from training.sources.tables import ShotsRow

COLUMNS = ("match_id", "is_home", "outcome", "situation", "body_part", "start_x", "start_y")
SITUATIONS = {
    "assisted": Situation.OPEN_PLAY,
    "regular": Situation.OPEN_PLAY,
    "fast-break": Situation.COUNTER,
    "corner": Situation.CORNER,
    "throw-in-set-piece": Situation.THROW,
    "set-piece": Situation.FREE_KICK,
    "free-kick": Situation.FREE_KICK,
}
# Places run from 0 to 100 each way, from the goal line and the attackers' left. The penalty area
# ends at 17, and 28.9 either side of the middle.
SCALE, MIDDLE = 100, 50
METRES_DEEP, METRES_ACROSS = 16.5 / 17, 20.16 / 28.9


def read_shots(file: SourceFile, season: int) -> list[ShotsRow]:
    lines = [
        line
        for line in file.csv(COLUMNS)
        if line.text("situation") != "penalty" and line.text("outcome") != "ownGoal"
    ]
    matches = defaultdict(list)
    for match_id, shot in file.each(lines, lambda line: (line.name("match_id"), _shot(line))):
        matches[match_id].append(shot)
    return [ShotsRow(season, match_id, shots) for match_id, shots in matches.items()]


def _shot(line: CsvLine) -> Shot:
    return Shot(
        line.choice("is_home", FLAGS),
        line.count("player_id"),
        line.choice("situation", SITUATIONS),
        line.text("body_part") == "head",
        round(_place(line, "start_x") * METRES_DEEP, 2),
        round((_place(line, "start_y") - MIDDLE) * METRES_ACROSS, 2),
        line.text("outcome") == "goal",
    )


def _place(line: CsvLine, column: str) -> float:
    if (place := line.number(column, SCALE)) is None:
        raise line.fault(column, f"a number from 0 to {SCALE}")
    return place
