"""`!predict`: line-ups, formation, style and outcome for one match."""

import threading
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from cachetools import LRUCache, cachedmethod

from bot.core.command import Command, Option, Section
from bot.core.markup import duration
from bot.core.reply import Choice, Field, Menu, Reply
from bot.core.request import Request
from bot.core.serving import staleness_warning
from bot.features.forecast import wording
from bot.language.matchup import MATCH_OPTIONS, MATCH_USAGE, Matchup, read_matchup
from bot.services import Services
from inference.football.seasons import long_date
from inference.forecast import Forecast, SideForecast, Venue

if TYPE_CHECKING:
    from inference.predictor import Predictor


REMEMBERED = 32  # Replies, each with its picture: a gameweek from both sides, and some more.

ASSUMPTIONS = "Bear in mind"
FORMATIONS_OFFERED = 6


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
        if matchup.wishes or matchup.opponent_what_if:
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


def forecast_reply(
    forecast: Forecast,
    now: datetime,
    matchup: Matchup | None = None,
    baseline: Forecast | None = None,
) -> Reply:
    """`matchup` is what was asked; for a what-if, `baseline` is the plain forecast."""
    from bot.features.forecast.picture import draw_forecast

    club, opponent = forecast.club, forecast.opponent
    matchup = matchup or Matchup(club.club, opponent.club, forecast.venue)
    fields = [
        Field(club.club, wording.set_up(club, matchup.wishes)),
        Field(opponent.club, wording.set_up(opponent, matchup.opponent_what_if)),
        Field(f"Likely scores ({club.club} first)", wording.likely_scores(forecast)),
        Field(f"Why (points on {club.club}’s chance of winning)", wording.reasons(forecast)),
    ]
    as_of = forecast.as_of
    age = f" ({duration(now - as_of)} ago)" if now > as_of else ""
    reply = Reply(
        _opening(forecast, matchup, baseline),
        title=f"{club.club} {'vs' if forecast.venue is Venue.HOME else 'at'} {opponent.club}",
        fields=fields,
        footer=f"Results up to {long_date(as_of)}{age}",
        picture=draw_forecast(forecast),
        data=_data(forecast, matchup, baseline),
        menus=_menus(forecast, replace(matchup, venue=forecast.venue)),
    )
    return with_notes(reply, *_assumptions(forecast, matchup))


def with_notes(reply: Reply, *notes: str) -> Reply:
    """Adds to the last field, which says what was assumed."""
    earlier = [field.value for field in reply.fields if field.name == ASSUMPTIONS]
    others = [field for field in reply.fields if field.name != ASSUMPTIONS]
    lines = "\n".join([*earlier, *notes])
    return replace(reply, fields=[*others, Field(ASSUMPTIONS, lines)] if lines else others)


def _opening(forecast: Forecast, matchup: Matchup, baseline: Forecast | None) -> str:
    paragraphs = [wording.score_chance(forecast, matchup.score)] if matchup.score else []
    lines = [f"**{wording.verdict(forecast)}**", wording.chances(forecast)]
    paragraphs.append("\n".join(filter(None, [*lines, wording.occasion(forecast)])))
    if baseline:
        sides = ((matchup.club, matchup.wishes), (matchup.opponent, matchup.opponent_what_if))
        asked = "; ".join(wording.what_if(club, wishes) for club, wishes in sides if wishes)
        paragraphs.append(f"**What if:** {asked}.\n{wording.change(forecast, baseline)}")
    return "\n\n".join(paragraphs)


def _assumptions(forecast: Forecast, matchup: Matchup) -> list[str]:
    notes = []
    club, opponent = forecast.club.club, forecast.opponent.club
    if forecast.fixture is None and matchup.venue is None:
        notes.append(f"I have no date for this match, so I assumed {club} are at home.")
    elif forecast.fixture is None:
        host = club if forecast.venue is Venue.HOME else opponent
        notes.append(f"I have no date for this match at {host}, so I assumed it is played now.")
    notes += [
        f"I have seen little of {side.club} in the Premier League lately, "
        "so their line-up and strength are rough estimates."
        for side in (forecast.club, forecast.opponent)
        if side.is_little_known
    ]
    return notes


def _menus(forecast: Forecast, matchup: Matchup) -> list[Menu]:
    def choice(label: str, changed: Matchup) -> Choice:
        return Choice(label, f"predict {changed.words()}")

    other_host = matchup.opponent if forecast.venue is Venue.HOME else matchup.club
    set_ups = [choice(f"Play it at {other_host}", replace(matchup, venue=forecast.venue.opposite))]
    drops = []
    for side in (forecast.club, forecast.opponent):
        wishes, rewish = matchup.what_if_for(side.club), partial(matchup.with_what_if, side.club)
        others = [each for each in side.formations if each is not side.lineup.formation]
        set_ups += [
            choice(f"{side.club} in a {formation}", rewish(replace(wishes, formation=formation)))
            for formation in others[:FORMATIONS_OFFERED]
        ]
        drops += [
            choice(f"{pick.player.name} ({side.club})", rewish(wishes.dropping(pick.player)))
            for pick in side.lineup.picks
        ]
    return [Menu("Swap the venue or a formation", set_ups), Menu("Drop a player", drops)]


def _data(forecast: Forecast, matchup: Matchup, baseline: Forecast | None) -> dict[str, object]:
    data: dict[str, object] = {
        "club": forecast.club.club,
        "opponent": forecast.opponent.club,
        "venue": forecast.venue.value,
        "kickoff": forecast.fixture and forecast.fixture.kickoff,
        "outcome": forecast.outcome._asdict(),
        **_side_data(forecast.club),
        **{f"opponent_{key}": value for key, value in _side_data(forecast.opponent).items()},
        "expected_goals": forecast.grid.expected_goals,
        "scores": [score._asdict() for score in forecast.grid.likeliest(wording.SCORES)],
        "as_of": forecast.as_of,
    }
    if matchup.score:
        data["score_chance"] = forecast.grid.chance_of(*matchup.score)
    if baseline:
        data["plain_outcome"] = baseline.outcome._asdict()
    return data


def _side_data(side: SideForecast) -> dict[str, object]:
    return {
        "formation": {each.value: float(chance) for each, chance in side.formations.items()},
        "style": {"offensive": float(side.offensive), "defensive": float(1 - side.offensive)},
        "possession": float(side.possession),
        "lineup": [
            {
                "name": pick.player.name,
                "full_name": pick.player.full_name,
                "position": pick.slot.spot.position.value,
                "spot": pick.slot.spot.value,
                "role": pick.role.name,
                "chance": float(pick.chance),
            }
            for pick in side.lineup.picks
        ],
    }


PREDICT = Command(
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
