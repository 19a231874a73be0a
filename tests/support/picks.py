"""A round to pick, and a whole season of picking that keeps its own count of the points."""

import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from functools import partial
from random import Random

import pytest

from bot.core.reply import Call
from bot.core.request import Origin, Rank
from bot.features.picks.pick import BOX
from bot.settings import load_settings
from inference.football.records import Fixture
from tests.support.faults import KILLED, at_step, in_process, kill
from tests.support.matchday import DAY, HOUR, KICKOFF, MATCH, MINUTE, publish
from tests.support.starter import starter
from tests.support.talk import Talk

WEEK = timedelta(weeks=1)
LEEDS = Fixture(2026, "Chelsea", "Leeds", KICKOFF + 2 * HOUR, gameweek=2)
DERBY = Fixture(2026, "Manchester City", "Manchester United", KICKOFF + DAY, gameweek=2)
ARSENAL = Fixture(2026, "Nottingham Forest", "Arsenal", KICKOFF + DAY, gameweek=2)
ROUND = (MATCH, LEEDS, DERBY, ARSENAL)
RETURN = Fixture(2026, "Everton", "Tottenham", KICKOFF + 5 * WEEK, gameweek=7)
SERVER, OTHER_SERVER = 500, 600


def fan(member, name=None, server=SERVER, rank=Rank.ANYONE, **more):
    return Origin(member, 900, server, rank, name=name or f"fan{member}", **more)


def points(reply):
    return {row["name"]: row["points"] for row in reply.data["rows"]}


@pytest.fixture
def game(migrated):
    publish(*ROUND, RETURN)
    talk = Talk()
    talk.clock.now = KICKOFF - 2 * DAY
    yield talk
    talk.app.close()


def schedule(clubs):
    """Everyone hosts everyone, a round a week, over a Saturday and a Sunday."""
    fixtures, turns = [], len(clubs) - 1
    for week in range(2 * turns):
        ring = [clubs[0], *clubs[1 + week % turns :], *clubs[1 : 1 + week % turns]]
        for place in range(len(clubs) // 2):
            pair = (ring[place], ring[-1 - place])[:: 1 if week < turns else -1]
            kickoff = KICKOFF + week * WEEK + place % 2 * DAY
            fixtures.append(Fixture(2026, *pair, kickoff, gameweek=week + 1))
    return fixtures


class Replay:
    """Members in two servers pick a season, with postponements, corrections and kills.

    The count knows only what the bot acknowledged, the true results and the frozen forecasts.
    """

    def __init__(self, clubs, members, seed=0):
        self.random = Random(seed)
        self.record = {each.id: each for each in schedule(starter().clubs[:clubs])}
        self.members = range(1000, 1000 + members)
        self.acknowledged = defaultdict(dict)  # By member, then match.
        self.entrants = defaultdict(set)  # By server.
        self.events = Counter()
        self.talk = Talk()

    def play(self):
        weeks = sorted({each.gameweek for each in self.record.values()})
        for week in weeks:
            self._play_round(week, can_postpone=week < weeks[-1])
        self.talk.clock.now += WEEK

    def tables(self):
        """Each table as the bot gives it to some members, and as the count has it."""
        played = self.record.values()
        periods = {"season": list(played)}
        for fixture in played:
            periods.setdefault(f"round {fixture.gameweek}", []).append(fixture)
            periods.setdefault(f"{fixture.kickoff:%B}", []).append(fixture)
        bot_picks = self._bot_picks()
        for server, entrants in self.entrants.items():
            for period, fixtures in periods.items():
                counted = self._count(entrants, fixtures, bot_picks)
                asker = self.random.choice(sorted(entrants))
                rows = self.talk(f"leaderboard {period}", fan(asker, server=server)).data["rows"]
                given = {row.pop("name"): row for row in rows}
                places = sorted(row["place"] for row in counted.values())
                assert [row["place"] for row in rows[:10]] == places[:10]
                assert f"fan{asker}" in given or f"fan{asker}" not in counted
                yield given, {name: counted[name] for name in given}

    def _play_round(self, week, *, can_postpone):
        start = KICKOFF + (week - 1) * WEEK
        due = [each for each in self.record.values() if abs(each.kickoff - start) < WEEK / 2]
        self._publish(start - DAY)
        for member in self.members:
            if self.random.random() < 0.8 and member % 10 < week + 6:  # Some join late.
                self._pick(member, self.random.sample(due, min(len(due), 5)))
                self._pick(member, self.random.sample(due, self.random.randrange(len(due)) // 2))
        if week % 3 == 1:
            self._kill(self.random.choice(self.members), due[0])
        if off := can_postpone and week % 2 and due.pop():
            self.record[off.id] = replace(off, kickoff=None)
            self._publish(start - HOUR)
            self._pick(self.random.choice(self.members), [off])
            self.record[off.id] = replace(off, kickoff=start + WEEK - HOUR)
            self.events["postponements"] += 1
        self.talk.clock.now = start + DAY + MINUTE
        self._pick(self.random.choice(self.members), due, is_late=True)
        for fixture in due:
            self.record[fixture.id] = replace(fixture, score=self._score())
        if week % 2 == 0:  # Last week's tables were given with the wrong score.
            wrong = next(f for f in self.record.values() if f.gameweek == week - 1 and f.score)
            self.record[wrong.id] = replace(wrong, score=(wrong.score[1] + 1, wrong.score[0]))
            self.events["corrections"] += 1
        if week == max(each.gameweek for each in self.record.values()):
            self._publish(start + 2 * DAY)

    def _publish(self, now):
        self.talk.clock.now = now
        publish(*self.record.values())
        self.talk("leaderboard round", fan(self.members[0]))

    def _score(self):
        return self.random.choice([0, 1, 1, 2, 3]), self.random.choice([0, 0, 1, 1, 2])

    def _pick(self, member, fixtures, *, is_late=False):
        if not fixtures:
            return
        scores = {each.id: self._score() for each in fixtures}
        servers = [(SERVER,), (OTHER_SERVER,), (SERVER, OTHER_SERVER)][member % 3]
        origin = fan(member, server=self.random.choice(servers))
        reply = self.talk.router.answer(_form(scores), origin)
        assert reply.ok != is_late, reply.text
        if reply.ok:
            self.acknowledged[member] |= scores
            self.entrants[origin.server].add(member)
            self.events["picks"] += len(scores)

    def _kill(self, member, fixture):
        """One process dies with a pick unsaved, and another the moment that it has answered."""
        now, home = self.talk.clock.now, load_settings().home
        self.talk.app.close()

        def pick(score):
            talk = Talk()
            talk.clock.now = now
            assert talk.router.answer(_form({fixture.id: score}), fan(member)).ok

        assert in_process(lambda: kill(pick((4, 4)))) == KILLED
        assert at_step(0, kill, home, partial(pick, (0, 5))) == KILLED
        self.acknowledged[member][fixture.id] = (4, 4)
        self.entrants[SERVER].add(member)
        self.events["kills"] += 2
        self.talk = Talk()
        self.talk.clock.now = now

    def _bot_picks(self):
        """From the last forecast of each match that was frozen before its kick-off."""
        with closing(sqlite3.connect(load_settings().home / "users.db")) as db:
            rows = db.execute("select match, frozen_at, tip from forecasts order by id").fetchall()
        picks = {}
        for match, frozen_at, text in rows:
            assert frozen_at < self.record[match].kickoff.timestamp()
            said = json.loads(text)
            worth = {(h, a): 2 * p + said["outcome"][1 - _sign(h, a)] for h, a, p in said["scores"]}
            picks[match] = max(worth, key=worth.get)
        return picks

    def _count(self, entrants, fixtures, bot_picks):
        finals = {each.id: each.score for each in fixtures}
        cards = {
            f"fan{member}": {m: s for m, s in self.acknowledged[member].items() if m in finals}
            for member in entrants
        }
        cards["Touchline"] = {match: bot_picks[match] for card in cards.values() for match in card}
        rows = {}
        for name, card in cards.items():
            earned = [_earned(score, finals[match]) for match, score in card.items()]
            ours = sum(_earned(bot_picks[match], finals[match]) for match in card)
            if card:
                rows[name] = {"points": sum(earned), "exact": earned.count(3), "picked": len(card)}
                rows[name] |= {"against_bot": sum(earned) - ours, "is_bot": name == "Touchline"}
        marks = [(row["points"], row["exact"]) for row in rows.values()]
        for row, mark in zip(rows.values(), marks, strict=True):
            row["place"] = 1 + sum(other > mark for other in marks)
        return rows


def _form(scores):
    return Call("pick", options={BOX + match: "{}-{}".format(*s) for match, s in scores.items()})


def _sign(home, away):
    return (home > away) - (home < away)


def _earned(pick, final):
    return 3 if pick == final else int(_sign(*pick) == _sign(*final))
