"""`!predict`: line-ups, formation, style and outcome for one match."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from bot.core.command import Command, Option, Section
from bot.core.markup import duration
from bot.core.reply import Choice, Field, Menu, Reply
from bot.core.request import Request
from bot.features.forecast import wording
from bot.features.forecast.cache import ForecastCache
from bot.features.forecast.picture import draw_forecast
from bot.language.matchup import MATCH_OPTIONS, MATCH_USAGE, Matchup, read_matchup
from inference.football.seasons import long_date
from inference.forecast import Forecast, Plan, SideForecast, Venue

ASSUMPTIONS = "Bear in mind"
FORMATIONS_OFFERED = 6


def predict(forecasts: ForecastCache, request: Request) -> Reply:
    predictor, now = request.predictor, request.now
    matchup = read_matchup(request, predictor)
    clubs = matchup.club, matchup.opponent
    fixture = predictor.next_fixture(now, *clubs, matchup.venue)
    is_away = fixture.away == matchup.club if fixture else matchup.venue is Venue.AWAY
    forecast = partial(forecasts.forecast, predictor, clubs, Venue.AWAY if is_away else Venue.HOME)

    def write() -> Reply:
        is_what_if = matchup.what_if or matchup.opponent_what_if
        baseline = forecast((Plan(), Plan()), fixture, now) if is_what_if else None
        asked = forecast((matchup.plan, matchup.opponent_plan), fixture, now)
        return replace(forecast_reply(asked, now, matchup, baseline), rests_on_results=True)

    reply = forecasts.reply((predictor.version, matchup, fixture), now, write)
    return with_notes(reply, *matchup.notes)


def forecast_reply(
    forecast: Forecast,
    now: datetime,
    matchup: Matchup | None = None,
    baseline: Forecast | None = None,
) -> Reply:
    """`matchup` is what was asked; for a what-if, `baseline` is the plain forecast."""

    club, opponent = forecast.club, forecast.opponent
    matchup = matchup or Matchup(club.club, opponent.club, forecast.venue)
    fields = [
        Field(club.club, wording.set_up(club, matchup.what_if)),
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
        sides = ((matchup.club, matchup.what_if), (matchup.opponent, matchup.opponent_what_if))
        asked = "; ".join(
            wording.describe_what_if(club, what_if) for club, what_if in sides if what_if
        )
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
        return changed.choice(label, "predict")

    other_host = matchup.opponent if forecast.venue is Venue.HOME else matchup.club
    set_ups = [choice(f"Play it at {other_host}", replace(matchup, venue=forecast.venue.opposite))]
    drops = []
    for side in (forecast.club, forecast.opponent):
        what_if, varied = matchup.what_if_for(side.club), partial(matchup.with_what_if, side.club)
        others = [each for each in side.formations if each is not side.lineup.formation]
        set_ups += [
            choice(f"{side.club} in a {formation}", varied(replace(what_if, formation=formation)))
            for formation in others[:FORMATIONS_OFFERED]
        ]
        drops += [
            choice(f"{pick.player.name} ({side.club})", varied(what_if.dropping(pick.player)))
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


def predict_command(forecasts: ForecastCache) -> Command:
    return Command(
        "predict",
        partial(predict, forecasts),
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
            "`with` takes one to eleven starters and fills in the rest; paste a line-up if you "
            "like. `with` and `without` take players of either side. `in` sets the first club’s "
            "formation, and `against` the other’s. I show how much your changes move the "
            "forecast.\n"
            "Put a score between the clubs for the chance of that score; the first is at home."
        ),
        aliases=["forecast", "prediction"],
        options=[*MATCH_OPTIONS, Option("score", "A score to give the chance of, such as 2-1")],
    )
