"""Narrow questions about one match, each answered in a line or two from the one score grid."""

from enum import StrEnum

from bot.core.errors import RefusalError, UsageError
from bot.core.markup import percent, plain
from bot.core.scorelines import scoreline
from bot.features.forecast import wording
from bot.features.forecast.reasons import all_reasons
from bot.features.forecast.reply import GOALS_LINE, SCORERS, AskedForecast
from inference.football.records import Player
from inference.football.scores import GOAL_COUNTS
from inference.forecast import Forecast
from inference.forecast.scorers import ScorerChance, scorer_chances

FAINT = 0.001
REASONS = 4


class Question(StrEnum):
    BOTH_SCORE = "both_score"
    OVER = "over"
    UNDER = "under"
    CLEAN_SHEET = "clean_sheet"
    SCORER = "scorer"
    SCORERS = "scorers"
    FIRST_SCORER = "first_scorer"
    WHY = "why"
    MORE = "more"


SLASH_CHOICES = {
    "both to score": Question.BOTH_SCORE,
    f"over {GOALS_LINE} goals": Question.OVER,
    f"under {GOALS_LINE} goals": Question.UNDER,
    "clean sheet": Question.CLEAN_SHEET,
    "who scores": Question.SCORERS,
    "first scorer": Question.FIRST_SCORER,
    "why": Question.WHY,
}


def answer(question: Question, asked: AskedForecast, player: Player | None, goals: str) -> str:
    forecast = asked.forecast
    grid, match = forecast.grid, wording.pairing(forecast)
    expected = "Expected goals {:.1f}–{:.1f}.".format(*forecast.home_grid.expected_goals)
    match question:
        case Question.BOTH_SCORE:
            return f"**Both to score: {percent(grid.both_score)}** in {match}. {expected}"
        case Question.OVER | Question.UNDER:
            line = _goals_line(goals)
            # A whole number of goals is neither over nor under itself.
            chance = grid.over(line) if question is Question.OVER else 1 - grid.over(line - 0.5)
            told = f"{question.capitalize()} {line:g} goals: {percent(chance)}"
            return f"**{told}** in {match}. {expected}"
        case Question.CLEAN_SHEET:
            return (
                f"**{forecast.club.club} keep a clean sheet: {percent(grid.clean_sheet)}** in "
                f"{match}. {forecast.opponent.club}: {percent(grid.mirrored().clean_sheet)}."
            )
        case Question.WHY:
            reasons = all_reasons(forecast)[:REASONS]
            return f"{wording.chances(forecast)}\n{'; '.join(reasons) or 'Nothing separates them'}."
    if asked.in_play:
        raise RefusalError(f"{match} has kicked off, and I only rate the scorers beforehand.")
    is_first = question is Question.FIRST_SCORER
    chances = scorer_chances(forecast)
    if not chances:
        raise RefusalError(f"I know neither squad in {match}, so I cannot name a scorer.")
    if player:
        return _one_scorer(forecast, chances, player, is_first=is_first)
    return _likeliest_scorers(forecast, chances, is_first=is_first)


def score_answer(forecast: Forecast, score: tuple[int, int]) -> str:
    """`score` has the home side's goals first."""
    chance = forecast.home_grid.chance_of(*score)
    result = scoreline([side.club for side in forecast.sides], score)
    odds = f"{chance:.1%}**, or about 1 in {1 / max(chance, FAINT):.0f}."
    told = "less than a 0.1% chance.**" if chance < FAINT else odds
    return f"**{result}: {told} {wording.likeliest_score(forecast)}"


def _goals_line(typed: str) -> float:
    lines = {f"{half / 2:g}": half / 2 for half in range(1, 2 * len(GOAL_COUNTS))}
    if typed and typed not in lines:
        raise UsageError(f"“{typed}” is not a number of goals, such as 2.5.")
    return lines.get(typed, GOALS_LINE)


def _likeliest_scorers(forecast: Forecast, chances: list[ScorerChance], *, is_first: bool) -> str:
    named = {each.player: each.first if is_first else each.anytime for each in chances}
    likeliest = sorted(named, key=named.__getitem__, reverse=True)[:SCORERS]
    listing = " · ".join(f"{plain(each.name)} **{percent(named[each])}**" for each in likeliest)
    unknown = "".join(
        f" (I do not know {side.club}’s squad)" for side in forecast.sides if not side.has_squad
    )
    what = "first scorers" if is_first else "scorers"
    return f"Likeliest {what} in {wording.pairing(forecast)}{unknown}:\n{listing}"


def _one_scorer(
    forecast: Forecast, chances: list[ScorerChance], player: Player, *, is_first: bool
) -> str:
    name, match = plain(player.name), wording.pairing(forecast)
    his = next((each for each in chances if each.player == player), None)
    if his is None:
        raise RefusalError(f"{player.full_name} is in neither squad for {match}.")
    place = next(each for side in forecast.sides for each in side.squad if each.player == player)
    chance, what = (his.first, "score first") if is_first else (his.anytime, "score")
    news = f" {plain(place.absence.news or place.absence.status)}." if place.absence else ""
    penalties = ", and takes the penalties" * (place.penalty_order == 1)
    return (
        f"**{name} to {what}: {percent(chance)}** in {match}.\n"
        f"He is {percent(place.start)} to start{penalties}.{news}"
    )
