"""`!tactics`: what a match will turn on, and any change of set-up that would clearly gain."""

from collections.abc import Sequence
from functools import partial

from bot.core.command import Command, Cooldown, Section
from bot.core.errors import RefusalError
from bot.core.markup import counted, listed, plain
from bot.core.reply import Choice, Reply, choice
from bot.core.request import Request
from bot.features.forecast.cache import ForecastCache
from bot.features.forecast.following import state_of_play
from bot.features.forecast.wording import pairing
from bot.features.tactics.picture import draw_game_plan
from bot.features.tactics.wording import caption
from bot.language.matchup import MATCH_OPTIONS, MATCH_USAGE, Matchup, read_matchup
from bot.language.what_ifs import WhatIf
from inference.analysis.game_plan import turning_points
from inference.analysis.tactics import Advice, SetUp, advise
from inference.analysis.traits import LeagueTraits, league_traits
from inference.football.seasons import season_name
from inference.forecast import Forecast, PickedPlayer, SideForecast
from inference.forecast.announced import is_announced


def tactics(forecasts: ForecastCache, request: Request) -> Reply:
    predictor, now = request.predictor, request.now
    matchup = read_matchup(request, predictor)
    forecast = forecasts.of_matchup(matchup, predictor, now)
    matchup = matchup.settled(forecast)
    lead = state_of_play(request, (matchup.club, matchup.opponent))
    is_fixed = bool(forecast.fixture and is_announced(forecast.fixture, now))
    key = "tactics", predictor.version, matchup, forecast.fixture, is_fixed, lead
    return forecasts.reply(key, now, lambda: _game_plan(request, matchup, forecast, lead, is_fixed))


def _game_plan(
    request: Request, matchup: Matchup, forecast: Forecast, lead: str, is_fixed: bool
) -> Reply:
    """`is_fixed` once the XIs are out, when it is too late to suggest another."""
    predictor, traits = request.predictor, league_traits(request.predictor)
    left_out = matchup.what_if.absent + matchup.opponent_what_if.absent
    points = turning_points(predictor.state, traits, forecast, left_out)
    buttons = [matchup.choice("Forecast", "predict")]
    known = [side.club for side in forecast.sides if side.has_squad]
    scouted = [matchup.opponent] if forecast.opponent.has_squad else known
    reports = [choice(f"Scout {club}", "scout", club=club) for club in scouted]
    if not points:
        unknown = [side.club for side in forecast.sides if not side.has_squad]
        raise RefusalError(
            f"I know too little of how {listed(unknown or known)} play to make a "
            "game plan: I follow squads and shots only in the Premier League.",
            [*buttons, *reports],
        )
    captions = [caption(point, matchup.club) for point in points]
    lines = [lead, _opening(forecast, is_fixed)]
    lines += [f"**{at}. {plain(each.title)}.** {each.text}" for at, each in enumerate(captions, 1)]
    advice, verdict = None, ""
    if forecast.club.has_squad:
        plans = matchup.plan, matchup.opponent_plan
        advice = advise(predictor, forecast, request.now, *plans, is_fixed=is_fixed)
        if better := advice.better:
            verdict = f"Worth a try for {matchup.club}: {_set_up_name(better)}"
            lines.append(f"**{verdict}.** {describe(better, advice)}")
            buttons.append(_button(matchup, better))
    home, away = forecast.sides
    told = [
        {"club": point.club, "title": each.title, "figures": [f.label for f in each.figures]}
        for point, each in zip(points, captions, strict=True)
    ]
    return Reply(
        "\n".join(filter(None, lines)),
        title=f"Game plan: {pairing(forecast)}",
        footer=_basis(traits, forecast),
        picture=draw_game_plan((home.club, away.club), points, captions, verdict),
        data={**_data(forecast, advice), "turning_points": told},
        buttons=[*buttons, *reports],
        subject=matchup.options(),
        rests_on_results=True,
    )


def _opening(forecast: Forecast, is_fixed: bool) -> str:
    sides = [_shape(side) for side in forecast.sides if side.has_squad]
    text = f"{'The teams are out:' if is_fixed else 'I expect'} {' against '.join(sides)}."
    if len(sides) == 1:
        unknown, known = sorted(forecast.sides, key=lambda side: side.has_squad)
        return (
            f"I do not know how {unknown.club} play, so this is only what stands out about "
            f"{known.club}. {text}"
        )
    return text


def _shape(side: SideForecast) -> str:
    return f"{side.club} in a {side.lineup.formation}{' (a rough guess)' * side.is_little_known}"


def _basis(traits: LeagueTraits, forecast: Forecast) -> str:
    clubs = [side.club for side in forecast.sides if side.has_squad]
    if not (seasons := [season for club in clubs if (season := traits.since(club))]):
        return (
            f"I have too few Premier League matches to say how {listed(clubs, 'or')} make chances."
        )
    return f"League shots since the start of {season_name(min(seasons))}, without penalties."


def _set_up_name(set_up: SetUp) -> str:
    changes = len(set_up.incoming)
    with_whom = counted(changes, "change") if changes else "the same XI"
    return f"a {set_up.lineup.formation} with {with_whom}"


def describe(set_up: SetUp, advice: Advice) -> str:
    """How it differs from the expected set-up, and what it gains."""
    changes = [f"{plain(pick.player.name)} moves to {pick.slot.spot}" for pick in set_up.moved]
    if set_up.incoming:
        arrivals = [_arrival(pick, advice) for pick in set_up.incoming]
        changes.insert(0, f"{listed(arrivals)} in for {_names(set_up.outgoing)}")
    gain = f"I estimate {set_up.gain:+.2f} points (± {max(set_up.margin, 0.01):.2f})."
    return ". ".join(filter(None, ["; ".join(changes), gain]))


def _arrival(pick: PickedPlayer, advice: Advice) -> str:
    is_in_doubt = any(each.player == pick.player for each in advice.forecast.club.absentees)
    return f"{plain(pick.player.name)} ({pick.slot.spot}{', if fit' if is_in_doubt else ''})"


def _names(picks: Sequence[PickedPlayer]) -> str:
    return listed([plain(pick.player.name) for pick in picks])


def _button(matchup: Matchup, set_up: SetUp) -> Choice:
    lineup = set_up.lineup
    what_if = WhatIf(
        starters=tuple(pick.player for pick in lineup.picks), formation=lineup.formation
    )
    asked = matchup.with_what_if(matchup.club, what_if)
    return asked.choice(f"Forecast that {lineup.formation}", "predict")


def _data(forecast: Forecast, advice: Advice | None) -> dict[str, object]:
    return {
        "club": forecast.club.club,
        "opponent": forecast.opponent.club,
        "venue": forecast.venue.value,
        "expected": _set_up_data(advice.expected) if advice else None,
        "options": [_set_up_data(set_up) for set_up in advice.options] if advice else [],
    }


def _set_up_data(set_up: SetUp) -> dict[str, object]:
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


def tactics_command(forecasts: ForecastCache) -> Command:
    return Command(
        "tactics",
        partial(tactics, forecasts),
        Section.TACTICS,
        "A game plan: the three or four things on which a match will turn.",
        usage=MATCH_USAGE,
        examples=["tactics vs Everton", "tactics Arsenal at Chelsea without Saka against 343"],
        details=(
            "I look for where one side’s way of making chances meets the other’s weakness, who "
            "faces whom, and what an absence changes. I also search the set-ups that the fit "
            "players can fill, and suggest one only if its gain is beyond my margin of error. "
            "`with`, `without`, `in` and `against` work as they do for `!predict`."
        ),
        options=MATCH_OPTIONS,
        cooldown=Cooldown(uses=5, seconds=30),
    )
