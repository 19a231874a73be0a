"""The feed's recorded answers about one match, and our guesses at those that nobody recorded."""

import json
from datetime import UTC, datetime

import pytest

from inference.football.events import EventKind, Minute, PlayFigures, goals_in, red_cards_in
from inference.football.live import Period
from inference.football.records import Fixture
from tests.support.layouts import path_of
from training.fetch import Fetcher, SourceError
from training.sources.premier_league import BASE
from training.sources.premier_league_live import LiveFeed

FIXTURE = Fixture(2026, "Coventry", "Brighton", datetime(2026, 9, 13, tzinfo=UTC), feed_id="7")
PATHS = {
    "match": "v2/matches/7",
    "events": "v1/matches/7/events",
    "stats": "v3/matches/7/stats",
    "lineups": "v3/matches/7/lineups",
}


@pytest.fixture
def ask(tmp_path):
    def answer(**answers):
        for kind, content in answers.items():
            path = path_of(tmp_path, f"{BASE}/{PATHS[kind]}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content))
        return LiveFeed(Fetcher(str(tmp_path), offline=True)).answer(FIXTURE, lambda code: "")

    return answer


@pytest.fixture
def recorded(samples):
    return lambda name: json.loads((samples / "premier-league-api" / f"{name}.json").read_bytes())


def match_of(period, clock="0", home="Coventry City", away="Brighton", **fields):
    teams = {"homeTeam": {"name": home, "score": 2}, "awayTeam": {"name": away, "score": 1}}
    return {"period": period, "clock": clock, **teams, **fields}


def test_a_recorded_match_from_before_kick_off_to_added_time(ask, recorded):
    assert ask(match=recorded("match.pre-matchday")).period is Period.BEFORE
    first = ask(match=recorded("transcribed/2645228/match.first-half"))
    assert (first.minute, first.score, first.events) == (Minute(35), (0, 1), None)
    assert ask(match=recorded("transcribed/2645228/match.half-time")).period is Period.HALF_TIME
    late = ask(
        match=recorded("transcribed/2645228/match.second-half"),
        events=recorded("transcribed/2645228/events.second-half"),
        lineups=recorded("lineups.live"),
    )
    assert (late.minute, late.score, late.red_cards) == (Minute(90, 4), (0, 5), (1, 0))
    goals = goals_in(late.events)
    assert [str(each.minute) for each in goals] == ["35'", "51'", "70'", "83'", "90+4'"]
    assert goals[2].kind is EventKind.PENALTY and all(each.name for each in goals)
    assert [(each.side, each.name) for each in red_cards_in(late.events)] == [(0, "Awoniyi")]


def test_a_recorded_own_goal_counts_for_the_side_that_gains(ask, recorded):
    events = recorded("transcribed/leeds-newcastle/events.full-time")
    goals = goals_in(ask(match=match_of("FullTime"), events=events).events)
    assert (goals[0].kind, goals[0].side, goals[2].minute) == (EventKind.OWN_GOAL, 0, Minute(45, 1))


def test_statistics_that_are_a_goal_behind_are_left_for_later(ask, recorded):
    match = recorded("transcribed/2645228/match.second-half") | {"period": "FullTime"}
    assert (
        ask(match=match, stats=recorded("transcribed/2645228/stats.second-half.TRIMMED")).figures
        is None
    )
    match["awayTeam"]["score"] = 4
    assert ask(match=match).figures == PlayFigures(30.9, (14, 21), (1.3895, 2.5745))


@pytest.mark.parametrize(
    ("name", "clock", "result", "period", "minute", "ending"),
    [
        ("FullTime90", "96", None, Period.END_OF_NORMAL_TIME, "90'", (False, False)),
        ("ExtraFirstHalf", "106", None, Period.EXTRA_FIRST_HALF, "105+1'", (True, False)),
        ("ExtraHalfTime", None, None, Period.EXTRA_HALF_TIME, "90'", (True, False)),
        ("ExtraTimeSecondHalf", "120+2", None, Period.EXTRA_SECOND_HALF, "120+2'", (True, False)),
        ("ShootOut", 95, None, Period.SHOOT_OUT, "90'", (False, True)),
        ("FullTime", "122", "PenaltyShootout", Period.FULL_TIME, "120'", (True, True)),
        ("FullTime", "95", "Aggregate", Period.FULL_TIME, "90'", (False, False)),
        ("FullTime", "50", "Abandoned", Period.ABANDONED, "0'", (False, False)),
        ("PreMatch", "0", "Postponed", Period.BEFORE, "0'", (False, False)),
    ],
)
def test_states_that_no_recording_shows(ask, name, clock, result, period, minute, ending):
    answer = ask(match=match_of(name, clock, resultType=result))
    assert (answer.period, str(answer.minute)) == (period, minute)
    assert (answer.had_extra_time, answer.had_shoot_out) == ending


def test_a_match_listed_the_other_way_round_is_turned(ask):
    assert ask(match=match_of("FirstHalf", home="Brighton", away="Coventry")).score == (1, 2)


def test_a_surprise_names_its_address_but_one_in_the_events_costs_only_them(ask):
    assert ask(match=match_of("FirstHalf"), events={"homeTeam": 1}).events is None
    with pytest.raises(SourceError, match="v2/matches/7 has a period that we do not know"):
        ask(match=match_of("GoldenGoal"))
