"""Following a match through stale answers and second thoughts, at the poller's own interval."""

from random import Random

import pytest

from bot.features.live.tracking import advanced
from inference.football.live import LiveMatch, Period
from tests.support.feed import (
    Incident,
    Script,
    ScriptedFeed,
    fixture_of,
    invented_script,
    with_second_thoughts,
)
from tests.support.matchday import KICKOFF, MINUTE
from tests.support.talk import SetClock
from training.sources.premier_league_live import LiveFeed

FIXTURE = fixture_of("Tottenham", "Everton")


class Watcher:
    def __init__(self, script, seed=0):
        self.clock = SetClock(KICKOFF)
        self.feed = ScriptedFeed(self.clock, seed)
        self.feed.play(script)
        self.reader = LiveFeed(self.feed)
        self.match = LiveMatch(FIXTURE.id, KICKOFF, KICKOFF)

    def at(self, *minutes, behind=0):
        for minute in minutes:
            self.clock.now, self.feed.behind = KICKOFF + minute * MINUTE, behind * MINUTE
            answer = self.reader.answer(FIXTURE, lambda code: "")
            self.match = advanced(self.match, answer, self.clock.now)
        return self.match


def told(match):
    return [(each.side, each.name, str(each.minute)) for each in match.goals]


@pytest.mark.parametrize("seed", range(12))
def test_no_real_goal_is_doubled_or_withdrawn_and_no_false_one_stays(seed):
    random = Random(seed)
    script = with_second_thoughts(invented_script(FIXTURE, random), random)
    watcher = Watcher(script, seed)
    watcher.feed.stale_share = 0.5
    withdrawn = set()
    for quarter in range(4 * (script.length + 4)):
        match = watcher.at(quarter / 4)
        withdrawn |= {each.number for each in match.tallied if each.is_withdrawn}
    assert told(match) == [(each.side, each.name, each.clock) for each in script.goals]
    assert len(withdrawn) <= 1
    reds = [each for each in script.incidents if not each.is_goal and each.kind != "Yellow"]
    assert len(match.events) == len(script.goals) + len(reds)
    assert len(match.tallied) <= len(match.events) + 1


def test_a_stale_answer_from_the_goals_own_minute_takes_nothing_back():
    watcher = Watcher(Script(FIXTURE, [Incident("Goal", 0, 10, "Ashby")]))
    watcher.at(9, 9.6)
    assert watcher.at(9.85, 10.1, 10.35, behind=0.9).score == (1, 0)


def test_a_goal_is_ruled_out_on_the_second_look_and_a_stale_answer_does_not_bring_it_back():
    watcher = Watcher(Script(FIXTURE, [Incident("Goal", 0, 10, "Ashby", lasts=1.6)]))
    assert watcher.at(9.6, 10.95, 11.2).score == (1, 0)
    assert watcher.at(11.45).score == (0, 0)
    assert watcher.at(11.7, behind=0.65).score == (0, 0)


def test_a_goal_that_is_given_back_keeps_its_number():
    goal = Incident("Goal", 0, 10, "Ashby")
    script = Script(FIXTURE, [goal])
    watcher = Watcher(script)
    watcher.at(10)
    script.incidents = []
    assert watcher.at(11, 11.5).score == (0, 0)
    script.incidents = [goal]
    assert [(each.number, each.is_withdrawn) for each in watcher.at(13).tallied] == [(1, False)]


def test_a_stale_list_does_not_undo_a_change_of_scorer():
    watcher = Watcher(Script(FIXTURE, [Incident("Own", 1, 10, "Ashby", first_name="Dunholm")]))
    assert told(watcher.at(10)) == [(1, "Dunholm", "10'")]
    watcher.at(12.6)
    assert told(watcher.at(12.85, behind=0.5)) == [(1, "Ashby", "10'")]


def test_the_clock_never_runs_back_but_a_wrong_whistle_is_outlived():
    script = Script(FIXTURE)
    watcher = Watcher(script)
    watcher.feed.change = lambda kind, answer: (
        answer | {"period": "FullTime"} if kind == "match" else answer
    )
    watcher.at(70)
    watcher.feed.change = lambda kind, answer: answer
    assert watcher.at(72).period is Period.FULL_TIME
    assert (watcher.at(81).clock, watcher.match.ended_at) == ("64'", None)


def test_a_shoot_out_adds_nothing_to_the_score():
    watcher = Watcher(Script(FIXTURE, [Incident("Goal", side, 9, "Ashby") for side in (0, 1)]))
    watcher.at(100)

    def shoot_out(kind, answer):
        if kind == "match":
            answer |= {"period": "FullTime", "resultType": "PenaltyShootout"}
            answer["homeTeam"]["score"], answer["awayTeam"]["score"] = 6, 5
        elif kind == "events":
            answer["homeTeam"]["goals"] += 5 * [{"period": "ShootOut", "time": "121"}]
        return answer

    watcher.feed.change = shoot_out
    match = watcher.at(125)
    assert (match.score, match.had_shoot_out, match.had_extra_time) == ((1, 1), True, False)
