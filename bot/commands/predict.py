"""`!predict`: line-ups, formation, style and outcome for one match."""

import threading
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from cachetools import LRUCache, cachedmethod

from bot.forecasts.freshness import staleness_warning
from bot.forecasts.matchup import MATCH_USAGE, Matchup, read_matchup
from bot.forecasts.options import MATCH_OPTIONS
from bot.forecasts.reply import forecast_reply, with_notes
from bot.messages.command import Command, Option, Section
from bot.messages.reply import Reply
from bot.messages.request import Request
from bot.services import Services
from inference.forecast import Forecast

if TYPE_CHECKING:
    from inference.predictor import Predictor

REMEMBERED = 32  # Replies, each with its picture: a gameweek from both sides, and some more.


def _key(_: object, matchup: Matchup, predictor: "Predictor", now: datetime) -> object:
    """All that an answer depends on; the hour keeps its footer's age of the data true."""
    fixture = predictor.next_fixture(now, matchup.club, matchup.opponent, matchup.venue)
    return predictor.version, matchup, fixture, now.date(), now.hour


class Answers:
    """The latest answers, because a match's fans all ask the same thing."""

    def __init__(self, services: Services) -> None:
        self._replies: LRUCache[object, Reply] = LRUCache(REMEMBERED)
        self._forecasts: LRUCache[object, Forecast] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    @cachedmethod(lambda self: self._replies, key=_key, lock=lambda self: self._lock)
    def reply(self, matchup: Matchup, predictor: "Predictor", now: datetime) -> Reply:
        forecast = self.forecast(matchup, predictor, now)
        baseline = None
        if matchup.wishes or matchup.opponent_wishes:
            plain = Matchup(matchup.club, matchup.opponent, matchup.venue)
            baseline = self.forecast(plain, predictor, now)
        return forecast_reply(forecast, now, matchup, baseline)

    @cachedmethod(lambda self: self._forecasts, key=_key, lock=lambda self: self._lock)
    def forecast(self, matchup: Matchup, predictor: "Predictor", now: datetime) -> Forecast:
        return matchup.forecast(predictor, now)


def predict(request: Request) -> Reply:
    predictor = request.predictor
    matchup = read_matchup(request, predictor)
    reply = request.services.shared(Answers).reply(matchup, predictor, request.now)
    text = f"{staleness_warning(predictor, request.now)}\n\n{reply.text}".strip()
    return with_notes(replace(reply, text=text), *matchup.notes)


COMMAND = Command(
    "predict",
    predict,
    Section.FORECASTS,
    "Likely line-ups, formation, style and result.",
    usage=MATCH_USAGE,
    examples=[
        "predict vs Everton",
        "predict Arsenal vs Chelsea away",
        "predict Arsenal vs Chelsea without Saka",
        "predict spurs at man utd in 352 against 4231",
        "predict Everton 2-1 Arsenal",
    ],
    details=(
        "On its own, `!predict` is your club’s next match; `!club` sets the club.\n"
        "`with` takes one to eleven starters and fills in the rest; paste a line-up if you like. "
        "`with` and `without` take players of either side. `in` sets the first club’s formation, "
        "and `against` the other’s. I show how much your changes move the forecast.\n"
        "Put a score between the clubs for the chance of that score; the first is at home."
    ),
    aliases=["forecast", "prediction"],
    options=[*MATCH_OPTIONS, Option("score", "A score to give the chance of, such as 2-1")],
)
