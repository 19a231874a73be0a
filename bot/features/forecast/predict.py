"""`!predict`: one match's forecast, one question about it, or a whole round."""

from dataclasses import replace
from functools import partial

from bot.core.command import Command, Option, Section, complete_player
from bot.core.errors import RefusalError
from bot.core.reply import Reply
from bot.core.request import Request
from bot.features.buttons import ROUND_BUTTON, pick_buttons
from bot.features.forecast import questions
from bot.features.forecast.cache import ForecastCache
from bot.features.forecast.following import about_his_club, after_undecided, in_play, state_of_play
from bot.features.forecast.questions import Question
from bot.features.forecast.reply import (
    AskedForecast,
    details_reply,
    forecast_data,
    forecast_reply,
    leading_lines,
)
from bot.features.forecast.round import round_fixtures, round_reply
from bot.language.matchup import MATCH_OPTIONS, MATCH_USAGE, Matchup, read_matchup
from bot.language.options import own_other_league, read_competition, read_players, read_round
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.live import LiveMatch
from inference.football.records import Player
from inference.forecast import Forecast
from inference.predictor import Predictor
from inference.simulator.in_play import grid_now


def predict(forecasts: ForecastCache, request: Request) -> Reply:
    predictor, now = request.predictor, request.now
    if "round" in request.options:
        return _whole_round(forecasts, request, predictor)
    player = next(iter(read_players(request, "player")), None)
    question = _question(request, player)
    matchup = read_matchup(about_his_club(request, player), predictor)
    asked = _forecast(forecasts, matchup, request, predictor)
    fixture = asked.forecast.fixture
    if question is Question.MORE:
        return details_reply(asked, now)
    if question or matchup.score:
        return _narrow_reply(asked, question, player, request)
    key = predictor.version, matchup, fixture, asked.state_of_play, asked.forecast.outcome
    reply = forecasts.reply(key, now, lambda: forecast_reply(asked))
    reply = replace(reply, buttons=[*pick_buttons(fixture, now), *reply.buttons])
    return after_undecided(reply, asked.forecast, request)


def _question(request: Request, player: Player | None) -> Question | None:
    if "question" not in request.options:
        return Question.SCORER if player else None
    typed = request.text_of("question")
    return questions.SLASH_CHOICES.get(typed) or Question(typed)


def _forecast(
    forecasts: ForecastCache, matchup: Matchup, request: Request, predictor: Predictor
) -> AskedForecast:
    forecast = forecasts.of_matchup(matchup, predictor, request.now)
    plain = Matchup(matchup.club, matchup.opponent, matchup.venue)
    is_what_if = replace(matchup, score=None) != plain
    baseline = forecasts.of_matchup(plain, predictor, request.now) if is_what_if else None
    if match := in_play(request, forecast.fixture):
        forecast, baseline = (
            _as_it_stands(forecast, match),
            baseline and _as_it_stands(baseline, match),
        )
    state = state_of_play(request, (matchup.club, matchup.opponent))
    fixture = forecast.fixture
    status = request.live.apply([fixture])[0].status if fixture else None
    has_begun = bool(fixture and fixture.kickoff and fixture.kickoff <= request.now)
    return AskedForecast(forecast, matchup, baseline, match, state, status, has_begun)


def _as_it_stands(forecast: Forecast, match: LiveMatch) -> Forecast:
    grid = grid_now(forecast.home_grid, match)
    grid = grid if forecast.is_club_first else grid.mirrored()
    return replace(forecast, grid=grid, going_through=None)


def _narrow_reply(
    asked: AskedForecast, question: Question | None, player: Player | None, request: Request
) -> Reply:
    forecast, score, buttons = asked.forecast, asked.matchup.score, []
    if question:
        text = questions.answer(question, asked, player, request.text_of("goals"))
    elif score:
        score = score if forecast.is_club_first else (score[1], score[0])
        text = questions.score_answer(forecast, score)
        buttons = pick_buttons(forecast.fixture, request.now, score)
    whole = replace(asked.settled, score=None)
    return Reply(
        "\n".join(filter(None, [" ".join(leading_lines(asked)), text])),
        data=forecast_data(asked),
        buttons=[*buttons, whole.choice("Full forecast", "predict")],
        subject=whole.options(),
        rests_on_results=True,
    )


def _whole_round(forecasts: ForecastCache, request: Request, predictor: Predictor) -> Reply:
    number = read_round(request)
    own = None if isinstance(number, int) else own_other_league(request)
    is_due = own and any(
        each.is_to_come(request.now) for each in predictor.league(own.key).fixtures
    )
    competition = read_competition(request) or (own if own and is_due else PREMIER_LEAGUE)
    listed = [each for each in predictor.all_fixtures if each.competition == competition.key]
    if not listed:
        raise RefusalError(f"I have no {competition.name} fixtures, so name two clubs.")
    fixtures = round_fixtures(listed, number if isinstance(number, int) else None, request.now)

    def write() -> Reply:
        reply = round_reply(competition, fixtures, predictor.grids(fixtures, request.now))
        return replace(reply, buttons=[ROUND_BUTTON] if competition is PREMIER_LEAGUE else [])

    return forecasts.reply((predictor.version, tuple(fixtures)), request.now, write)


def predict_command(forecasts: ForecastCache) -> Command:
    return Command(
        "predict",
        partial(predict, forecasts),
        Section.FORECASTS,
        "Likely line-ups, formation, style and result.",
        usage=MATCH_USAGE,
        examples=[
            "predict vs Everton",
            "predict Real Madrid vs Barcelona",
            "predict Arsenal vs Chelsea without Saka",
            "predict spurs at man utd in 352 against 4231",
            "predict Everton 2-1 Arsenal",
            "predict btts Arsenal vs Chelsea",
            "predict this weekend",
        ],
        details=(
            "On its own, `!predict` is your club’s next match, and follows it once it is on. "
            "Any two clubs in Europe will do; add `home`, `away` or `neutral`.\n"
            "For a what-if, `with` takes one to eleven starters (or a pasted line-up), `without` "
            "leaves players out, and `in` and `against` set the formations. Try `with Rice at "
            "right back` or `full strength`.\n"
            "You can also ask about a score, both to score, over 2.5, a clean sheet, who scores, "
            "or a whole round. These are forecasts, never tips."
        ),
        aliases=["forecast", "prediction"],
        options=[
            *MATCH_OPTIONS,
            Option("score", "A score to give the chance of, such as 2-1"),
            Option("question", "Just one thing", choices=list(questions.SLASH_CHOICES)),
            Option("player", "Whose chance of scoring", complete=complete_player),
            Option("round", "A whole round instead: “next”, or its number"),
        ],
    )
