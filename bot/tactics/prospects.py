"""Puts a simulated season into words."""

from collections.abc import Callable, Sequence

from bot.messages.markup import percent
from inference.clubs import club_named
from inference.tactics.season import SEASONS, Prospect

CONTENDERS = 3
WORTH_NAMING = 0.03
FAINTEST = 0.005  # The least chance that keeps a club in a race.
NAME_WIDTH = 12


def odds(chance: float, is_over: bool) -> str:
    """Until the season is over, what every simulation agreed on may still not be certain."""
    if chance == 0:
        return "–"
    return percent(chance if is_over else min(chance, 1 - 1 / SEASONS))


def goal_difference(prospect: Prospect) -> str:
    goals = prospect.standing.goal_difference
    return f"{goals:+}".replace("-", "−") if goals else "0"


def summary(prospects: Sequence[Prospect], club: str) -> str:
    if is_over(prospects):
        champions = prospects[0].standing
        return f"**The season is over: {champions.club} won it with {champions.points} points.**"
    lines = [
        f"**Title:** {_race(prospects, lambda prospect: prospect.title)}",
        f"**Relegation:** {_race(prospects, lambda prospect: prospect.relegation)}",
    ]
    lines += [_outlook(prospect) for prospect in prospects if prospect.standing.club == club]
    return "\n".join(lines)


def is_over(prospects: Sequence[Prospect]) -> bool:
    return all(prospect.standing.played == 2 * (len(prospects) - 1) for prospect in prospects)


def text_table(prospects: Sequence[Prospect]) -> str:
    """The picture's figures, for the terminal and for anyone who cannot see it."""
    layout = f"{{:>2}} {{:<{NAME_WIDTH}.{NAME_WIDTH}}}{{:>3}}{{:>4}}{{:>4}}{{:>6}}{{:>5}}{{:>5}}"
    lines = [layout.format("", "", "P", "Pts", "End", "Title", "Top4", "Down")]
    for place, prospect in enumerate(prospects, start=1):
        standing = prospect.standing
        chances = (prospect.title, prospect.top_four, prospect.relegation)
        figures = (standing.played, standing.points, round(prospect.expected_points))
        races = (odds(chance, is_over(prospects)) for chance in chances)
        lines.append(layout.format(place, club_named(standing.club).label, *figures, *races))
    return "```\n{}\n```".format("\n".join(lines))


def _race(prospects: Sequence[Prospect], chance: Callable[[Prospect], float]) -> str:
    leaders = sorted(prospects, key=chance, reverse=True)[:CONTENDERS]
    return ", ".join(
        f"{prospect.standing.club} {odds(chance(prospect), is_over=False)}"
        for prospect in leaders
        if chance(prospect) >= WORTH_NAMING
    )


def _outlook(prospect: Prospect) -> str:
    low, high = prospect.likely_points
    races = {
        "title": prospect.title,
        "top four": prospect.top_four,
        "relegation": prospect.relegation,
    }
    live = [
        f"{race} {odds(chance, is_over=False)}"
        for race, chance in races.items()
        if chance >= FAINTEST
    ]
    chances = f" Their chances: {', '.join(live)}." if live else ""
    spread = f" (most likely {low} to {high})" if low < high else ""
    points = f"{prospect.expected_points:.0f} points{spread}"
    return f"**{prospect.standing.club}** are heading for {points}.{chances}"
