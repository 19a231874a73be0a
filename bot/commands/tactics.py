"""`!tactics`: the set-ups that would earn a club the most points in one match."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.forecasts.freshness import staleness_warning
from bot.forecasts.matchup import MATCH_USAGE, Matchup, read_matchup
from bot.forecasts.options import MATCH_OPTIONS
from bot.forecasts.reply import with_notes
from bot.forecasts.wishes import Wishes
from bot.messages.command import Command, Cooldown, Section
from bot.messages.markup import counted, percents
from bot.messages.reply import Choice, Field, Reply
from bot.messages.request import Request
from bot.tactics.notes import little_known
from inference.forecast import Venue

if TYPE_CHECKING:
    from inference.tactics.search import Advice, SetUp


def tactics(request: Request) -> Reply:
    from bot.pictures.tactics import draw_advice
    from bot.tactics.advice import describe, headline, set_up_name
    from inference.tactics.search import advise

    predictor = request.predictor
    matchup = read_matchup(request, predictor)
    forecast = matchup.forecast(predictor, request.now)
    advice = advise(predictor, forecast, request.now, matchup.plan, matchup.opponent_plan)
    opening = f"**{headline(advice)}**\n{_search(advice)}"
    set_ups = (advice.expected, *advice.options)
    reply = Reply(
        f"{staleness_warning(predictor, request.now)}\n\n{opening}".strip(),
        title=f"Tactics: {matchup.club} against {matchup.opponent}",
        fields=[Field(set_up_name(each, advice), describe(each, advice)) for each in set_ups],
        footer="Points are those expected from this match, of 3; ± is my margin of error.",
        picture=draw_advice(advice),
        data=_data(advice),
        buttons=[_button(replace(matchup, venue=forecast.venue), each) for each in advice.options],
    )
    caveat = (
        "I learned from what managers chose, not from experiments, so I try only well-used "
        "formations and a few changes, with everyone in a position that he plays."
    )
    return with_notes(
        reply,
        caveat,
        *_against_forecast(advice, request.prefix),
        *little_known(forecast.club),
        *matchup.notes,
    )


def _search(advice: "Advice") -> str:
    forecast = advice.forecast
    where = "at home" if forecast.venue is Venue.HOME else "away"
    assumed = "" if forecast.fixture else " (I have no date for the match)"
    return (
        f"I tried {counted(advice.lineups_tried, 'XI')} in "
        f"{counted(advice.formations_tried, 'formation')}, {where}{assumed} against "
        f"{forecast.opponent.club} in a {forecast.opponent.lineup.formation}."
    )


def _against_forecast(advice: "Advice", prefix: str) -> list[str]:
    """Explains why `!predict` gives another chance of winning, if it does."""
    forecast = percents(advice.forecast.outcome)[0]
    if forecast == percents(advice.expected.outcome)[0]:
        return []
    return [
        f"Each figure is for that exact XI. `{prefix}predict` allows for others starting, "
        f"and puts the chance of winning at {forecast}."
    ]


def _button(matchup: Matchup, set_up: "SetUp") -> Choice:
    lineup = set_up.lineup
    wishes = Wishes(
        starters=tuple(pick.player for pick in lineup.picks), formation=lineup.formation
    )
    asked = matchup.wishing(matchup.club, wishes)
    return Choice(f"Forecast the {lineup.formation}", f"predict {asked.words()}")


def _data(advice: "Advice") -> dict[str, object]:
    forecast = advice.forecast
    return {
        "club": forecast.club.club,
        "opponent": forecast.opponent.club,
        "venue": forecast.venue.value,
        "expected": _set_up_data(advice.expected),
        "options": [_set_up_data(set_up) for set_up in advice.options],
    }


def _set_up_data(set_up: "SetUp") -> dict[str, object]:
    return {
        "formation": set_up.lineup.formation.value,
        "lineup": [
            {"name": pick.player.name, "spot": pick.slot.spot.value} for pick in set_up.lineup.picks
        ],
        "outcome": set_up.outcome._asdict(),
        "expected_points": set_up.points,
        "gain": set_up.gain,
        "margin": set_up.margin,
        "possession": set_up.possession,
        "offensive": set_up.offensive,
    }


COMMAND = Command(
    "tactics",
    tactics,
    Section.TACTICS,
    "The formations and XIs that would earn the most points in a match.",
    usage=MATCH_USAGE,
    examples=["tactics vs Everton", "tactics Arsenal at Chelsea without Saka against 343"],
    details=(
        "I search the formations that the fit players can fill, and compare the best with the "
        "set-up that I expect. `with`, `without` and `in` narrow the search; `against` sets the "
        "opponent’s formation. Most gains are small, and I say when they are too small to trust."
    ),
    options=MATCH_OPTIONS,
    cooldown=Cooldown(uses=5, seconds=30),
)
