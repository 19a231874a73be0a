"""Narrow questions, whole rounds, and a forecast that follows its match."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.features.forecast.reasons import main_reasons
from inference.football.events import AWAY, HOME
from inference.football.formations import Formation
from inference.football.live import Period
from inference.football.records import Fixture, PlayerStatus, TeamSheet
from inference.forecast import Cause, Driver
from inference.state.career import PlayerFitness
from tests.support.live import goal, in_play, red_card

HOUR = timedelta(hours=1)


@pytest.fixture
def serve(talk, monkeypatch):
    starter = talk.app.models.predictor()

    def with_fixtures(*fixtures):
        predictor = replace(starter, fixtures=fixtures, version=repr(fixtures))
        monkeypatch.setattr(talk.app.models, "predictor", lambda: predictor)
        return predictor

    return with_fixtures


def derby(talk, hours, **fields):
    season = talk.app.models.predictor().season
    return Fixture(season, "Arsenal", "Tottenham", talk.clock.now + hours * HOUR, **fields)


def reserves(talk, club):
    """An XI that nobody would have guessed: the likeliest side with its five best rested."""
    rested = [each.full_name for each in talk.app.models.predictor().squad(club)[:5]]
    reply = talk(f"predict {club} vs Leeds without {', '.join(rested)} in 352")
    return TeamSheet(tuple(each["code"] for each in reply.data["lineup"]), Formation.F352)


def line_count(talk, reply):
    return len(talk.read(reply).splitlines())


@pytest.mark.parametrize(
    "words", ["vs Arsenal", "Hull at Coventry", "vs Arsenal without Saka, Raya in 343", "vs Bayern"]
)
def test_a_forecast_is_at_most_eight_lines_even_when_stale(talk, words):
    talk.clock.now += timedelta(days=60)
    reply = talk(f"predict {words}")
    assert "days old" in reply.text
    assert line_count(talk, reply) <= 8
    assert reply.picture


def test_goal_questions_agree_with_the_scores_on_the_grid(talk):
    grid = (
        talk.app.models.predictor().predict("Tottenham", "Arsenal", "away", now=talk.clock.now).grid
    )

    def share(happens):
        total = sum(grid.chance_of(a, b) for a in range(13) for b in range(13) if happens(a, b))
        return f"{total:.0%}"

    wanted = {
        "btts": f"Both to score: {share(lambda a, b: a and b)}",
        "over 2.5 goals": f"Over 2.5 goals: {share(lambda a, b: a + b >= 3)}",
        "under 3.5 goals": f"Under 3.5 goals: {share(lambda a, b: a + b <= 3)}",
        "clean sheet": f"Tottenham keep a clean sheet: {share(lambda a, b: b == 0)}",
    }
    for question, answer in wanted.items():
        reply = talk(f"predict spurs at arsenal {question}")
        assert answer in talk.read(reply)
        assert "Arsenal vs Tottenham" in reply.text
        assert (line_count(talk, reply), reply.picture) == (1, None)


def test_a_score_is_given_home_side_first_with_a_button_to_pick_it(talk, serve):
    serve(derby(talk, 24))
    reply = talk("predict spurs to win 3-1")
    assert "Arsenal 1–3 Tottenham" in reply.text
    assert reply.buttons[0].label == "Pick Arsenal 1–3 Tottenham"
    assert line_count(talk, reply) == 1


def test_a_players_questions_are_about_his_own_clubs_match(talk, serve):
    predictor = serve(replace(derby(talk, 24), away="Leeds"))
    scorer = talk("predict Arsenal").data["scorers"][0]
    answer = talk.read(talk(f"predict will {scorer['name']} score"))
    assert f"{scorer['name']} to score: {scorer['chance']:.0%} in Arsenal vs Leeds" in answer
    keeper = talk("lineup Arsenal").data["lineup"][0]
    name = predictor.state.squads.career(keeper["code"]).player.full_name
    answer = talk.read(talk(f"lineup will {name} start"))
    assert answer == f"{keeper['name']}: {keeper['chance']:.0%} to start at home to Leeds."
    rival = next(each for each in predictor.squad("Arsenal") if each.full_name != name)
    both = talk.read(talk(f"lineup will {name} or {rival.full_name} start"))
    assert answer in both
    assert f"{rival.name}: " in both


def test_naming_an_injured_player_brings_a_warning(talk, monkeypatch):
    predictor = talk.app.models.predictor()
    player = predictor.squad("Arsenal")[1]
    career = predictor.state.squads.career(player.code)
    monkeypatch.setattr(career, "fitness", PlayerFitness(PlayerStatus.INJURED, 0))
    reply = talk(f"predict Arsenal vs Leeds with {player.full_name}")
    assert f"⚠️ {player.name} is injured" in reply.text


def test_a_round_gives_each_match_just_as_its_own_forecast_does(talk, serve):
    first = derby(talk, 24, gameweek=7)
    serve(
        replace(first, home="Hull", away="Leeds", kickoff=first.kickoff - 48 * HOUR, score=(1, 0)),
        first,
        replace(first, home="Everton", away="Fulham"),
        replace(
            first, home="Chelsea", away="Arsenal", gameweek=8, kickoff=first.kickoff + 99 * HOUR
        ),
    )
    reply = talk("predict this weekend")
    assert [each["home"] for each in reply.data["matches"]] == ["Arsenal", "Everton"]
    for each, choice in zip(reply.data["matches"], reply.menus[0].choices, strict=True):
        assert each["outcome"] == pytest.approx(talk.press(choice).data["outcome"], abs=1e-5)
    assert [each["home"] for each in talk("predict gw8").data["matches"]] == ["Chelsea"]
    assert "no matches left" in talk("predict gw3").text


def test_every_command_starts_from_the_announced_xis(talk, serve):
    home, away = reserves(talk, "Arsenal"), reserves(talk, "Tottenham")
    predictor = serve(derby(talk, 1, home_sheet=home, away_sheet=away))
    forecast, lineup = talk("predict").data, talk("lineup")
    assert (forecast["status"], forecast["competition"]) == ("announced", "premier-league")
    assert talk("predict").text.count("(XI announced)") == 2
    assert tuple(each["code"] for each in forecast["lineup"]) == away.starters
    assert tuple(each["code"] for each in forecast["opponent_lineup"]) == home.starters
    assert lineup.title == "Tottenham: announced XI away to Arsenal"
    assert tuple(each["code"] for each in lineup.data["lineup"]) == away.starters
    names = {each["name"] for each in forecast["lineup"]}
    assert {each["name"] for each in talk("tactics").data["expected"]["lineup"]} == names

    rested = next(each for each in predictor.squad("Tottenham") if each.code not in away.starters)
    assert "does not start" in talk(f"lineup will {rested.full_name} start").text
    changed = {each["code"] for each in talk(f"predict with {rested.full_name}").data["lineup"]}
    assert changed - set(away.starters) == {rested.code}


def test_sheets_left_from_another_date_are_not_believed(talk, serve):
    sheet = reserves(talk, "Tottenham")
    serve(derby(talk, 72, home_sheet=reserves(talk, "Arsenal"), away_sheet=sheet))
    assert "likely XI" in talk("lineup").title
    assert {each["code"] for each in talk("predict").data["lineup"]} != set(sheet.starters)


def test_a_match_is_followed_from_kick_off_until_a_day_after(talk, serve):
    fixture = derby(talk, 1)
    following = replace(
        fixture, home="Tottenham", away="Leeds", kickoff=fixture.kickoff + 170 * HOUR
    )
    serve(fixture, following)
    before = talk("predict").data["outcome"]
    talk.clock.now = fixture.kickoff + HOUR / 2
    assert "has kicked off" in talk("predict").text

    talk.clock.now += HOUR
    goals = goal(AWAY, 10), goal(AWAY, 60)
    talk.app.live.keep(in_play(fixture, talk.clock.now, 75, *goals))
    reply = talk("predict")
    assert reply.text.startswith("🔴 **Arsenal 0–2 Tottenham**, 75'")
    assert (reply.data["status"], before["win"] < 0.5) == ("in play", True)
    assert reply.data["outcome"]["win"] > 0.9
    assert [each.label for each in reply.buttons] == ["More"]
    assert "Tottenham keep a clean sheet" in talk("predict clean sheet").text
    for command in ("lineup", "simulate at once", "h2h Arsenal", "preview vs Arsenal"):
        assert talk(command).text.startswith("🔴 **Arsenal 0–2 Tottenham**")
    assert talk("simulate").frames[0].reply.text.startswith("🔴 **Arsenal 0–2 Tottenham**")
    assert "Next:" not in talk("h2h Arsenal").text

    assert talk("predict over 1.5").text.splitlines()[1].startswith("**Over 1.5 goals: 100%**")
    talk.app.live.keep(in_play(fixture, talk.clock.now, 85, red_card(HOME, 5)))
    assert "A draw looks most likely" in talk("predict").text
    talk.app.live.keep(in_play(fixture, talk.clock.now, 90, period=Period.SHOOT_OUT))
    assert "%" not in talk("predict").text
    talk.app.live.keep(in_play(fixture, talk.clock.now, 90, *goals, period=Period.FULL_TIME))
    assert talk("predict").data["status"] == "finished"

    serve(replace(fixture, score=(1, 2)), following)
    talk.clock.now += 20 * HOUR
    assert talk("predict").title == "Tottenham vs Leeds"
    assert talk("predict vs Arsenal").text.startswith("**Full time: Arsenal 1–2 Tottenham.**")
    talk.clock.now += 10 * HOUR
    assert "Full time" not in talk("predict vs Arsenal").text


def test_a_postponed_match_is_said_to_be(talk, serve):
    serve(replace(derby(talk, 0), kickoff=None))
    assert "Arsenal vs Tottenham is postponed" in talk("predict vs Arsenal").text


def test_the_last_xi_is_the_one_that_played(talk, serve):
    sheet = reserves(talk, "Tottenham")
    serve(derby(talk, -30, score=(1, 2), away_sheet=sheet))
    reply = talk("lineup last game")
    assert reply.title == "Tottenham’s XI in Arsenal 1–2 Tottenham"
    assert tuple(each["code"] for each in reply.data["lineup"]) == sheet.starters


def test_an_unknown_squad_is_never_given_players(talk):
    reply = talk("predict Arsenal vs Inter neutral")
    assert (reply.data["venue"], reply.data["opponent_lineup"]) == ("neutral", [])
    assert {each["club"] for each in reply.data["scorers"]} == {"Arsenal"}
    assert "XI unknown" in reply.text
    goals = [
        goal
        for seed in range(4)
        for goal in talk(f"simulate Arsenal vs Inter seed {seed} at once").data["goals"]
        if goal["action"] != "own goal"
    ]
    named = {(goal["team"] == "Arsenal", bool(goal["scorer"])) for goal in goals}
    assert named == {(True, True), (False, False)}


@pytest.mark.parametrize(
    ("drivers", "why"),
    [
        ({"strength": 0.3, "venue": 0.08}, "Arsenal are far stronger and at home"),
        ({"strength": -0.09, "venue": 0.1}, "Arsenal are at home, but Hull are stronger"),
        ({"strength": 0.1, "lineup": -0.03}, "Arsenal are stronger, but without Raya"),
        ({"venue": 0.1, "opponent lineup": 0.2}, "Arsenal are at home, and Hull are without Raya"),
    ],
)
def test_the_main_reasons_explain_the_verdict_and_name_a_club_once(talk, drivers, why):
    forecast = talk.app.models.predictor().predict("Arsenal", "Hull")
    missing = (replace(forecast.club.lineup.picks[0].player, name="Raya"),)
    club, opponent = (replace(side, form="", last_formation=None) for side in forecast.sides)
    found = tuple(Driver(Cause(cause), effect, missing) for cause, effect in drivers.items())
    assert main_reasons(replace(forecast, club=club, opponent=opponent, drivers=found)) == why


def test_reasons_are_particular_and_read_the_right_way_round(talk, serve):
    fixture = derby(talk, 24)
    serve(
        replace(fixture, away="Leeds", kickoff=fixture.kickoff - 72 * HOUR, score=(1, 0)),
        replace(fixture, home="Hull", kickoff=fixture.kickoff - 168 * HOUR, score=(0, 1)),
        fixture,
    )
    assert "Arsenal have had 3 days’ rest to Tottenham’s 7" in talk("predict why").text
    best = [each["full_name"] for each in talk("predict Arsenal").data["lineup"]][:4]
    for club in ("Arsenal", "Tottenham"):
        why = talk(f"predict {club} without {', '.join(best)} why").text
        reason = next(
            each for each in why.splitlines()[-1].split("; ") if "Arsenal are without" in each
        )
        assert "for Tottenham)" in reason
