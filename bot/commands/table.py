"""`!table`: the standings, and where each club is heading."""

import re
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from bot.forecasts.freshness import staleness_warning
from bot.messages.command import Command, Option, Section
from bot.messages.completion import complete_club
from bot.messages.markup import counted
from bot.messages.reply import Choice, Reply
from bot.messages.request import Request
from inference.seasons import season_name

if TYPE_CHECKING:
    from inference.predictor import Predictor
    from inference.tactics.season import Prospect

SEED = 0  # The same data always gives the same table.
LEAGUE = re.compile(r"\b(the\s+)?(premier|prem|e?pl|league|top\s*(4|four))\b", re.IGNORECASE)


def table(request: Request) -> Reply:
    from bot.pictures.table import draw_table
    from bot.tactics.prospects import summary, text_table

    predictor, club = request.predictor, request.club(LEAGUE.sub("", request.text))
    prospects = _prospects(predictor)
    paragraphs = [
        staleness_warning(predictor, request.now),
        _missing_results(predictor, request.now),
        summary(prospects, club),
        text_table(prospects),
    ]
    return Reply(
        "\n\n".join(filter(None, paragraphs)),
        title=f"Premier League {season_name(predictor.season)}",
        footer="End is the expected final points. Points deductions are not counted.",
        picture=draw_table(prospects, predictor.season, club),
        data={"season": season_name(predictor.season), "table": [*map(_data, prospects)]},
        buttons=[Choice(f"Scout {club}", f"scout {club}")],
    )


@lru_cache(maxsize=1)
def _prospects(predictor: "Predictor") -> list["Prospect"]:
    from numpy.random import default_rng

    from inference.tactics.season import simulate_seasons

    strength = predictor.state.ratings.strength
    return simulate_seasons(strength, predictor.clubs, predictor.fixtures, default_rng(SEED))


def _missing_results(predictor: "Predictor", now: datetime) -> str:
    if not predictor.fixtures:
        return (
            f"I have no {season_name(predictor.season)} standings until my owner runs "
            "`touchline sync`, so I played the whole season from the opening day."
        )
    kickoffs = [fixture.kickoff for fixture in predictor.fixtures if fixture.score is None]
    if overdue := sum(kickoff < now for kickoff in kickoffs if kickoff):
        return f"I am missing {counted(overdue, 'result')}, which I simulated with the rest."
    return ""


def _data(prospect: "Prospect") -> dict[str, object]:
    standing = prospect.standing
    return {
        "club": standing.club,
        "played": standing.played,
        "points": standing.points,
        "goal_difference": standing.goal_difference,
        "expected_points": prospect.expected_points,
        "likely_points": prospect.likely_points,
        "title": prospect.title,
        "top_four": prospect.top_four,
        "relegation": prospect.relegation,
    }


COMMAND = Command(
    "table",
    table,
    Section.TACTICS,
    "The standings, and each club’s chances of the title, top four and relegation.",
    usage="[club]",
    examples=["table", "table Everton"],
    details=(
        "I play the rest of the season 10,000 times. Each time, every club is a little better or "
        "worse than I rate it, because my ratings can be wrong. Name a club to pick it out."
    ),
    aliases=["standings"],
    options=[Option("club", "The club to pick out; yours by default", complete=complete_club)],
)
