"""A forecast as a reply: the answer first, then why, then what was assumed."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from bot.forecasts import wording
from bot.forecasts.matchup import Matchup
from bot.messages.markup import duration
from bot.messages.reply import Choice, Field, Menu, Reply
from inference.forecast import Forecast, SideForecast, Venue
from inference.seasons import long_date

ASSUMPTIONS = "Bear in mind"
FORMATIONS_OFFERED = 6


def forecast_reply(
    forecast: Forecast,
    now: datetime,
    matchup: Matchup | None = None,
    baseline: Forecast | None = None,
) -> Reply:
    """`matchup` is what was asked; for a what-if, `baseline` is the plain forecast."""
    from bot.pictures.forecast import draw_forecast

    club, opponent = forecast.club, forecast.opponent
    matchup = matchup or Matchup(club.club, opponent.club, forecast.venue)
    fields = [
        Field(club.club, wording.set_up(club, matchup.wishes)),
        Field(opponent.club, wording.set_up(opponent, matchup.opponent_wishes)),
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
        sides = ((matchup.club, matchup.wishes), (matchup.opponent, matchup.opponent_wishes))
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
        wishes, rewish = matchup.wishes_for(side.club), partial(matchup.wishing, side.club)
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
