"""A loopback copy of the league's feed, which plays scripted matches by a test's clock.

Its answers are laid out as in the recordings, and never with the reader's help.
"""

import csv
import json
import re
from dataclasses import dataclass, field, replace
from datetime import timedelta
from random import Random

import pytest

from bot.app import App
from bot.features.live import job
from bot.jobs.scheduler import Job
from inference.football.clubs import canonical
from inference.football.records import Fixture
from tests.support.matchday import KICKOFF, MINUTE, Ground, confirm_fixtures, publish
from tests.support.server import MirrorServer

BREAK = 15  # Minutes.
SYNCED_AFTER = 120  # Minutes; any longer with no sync, and posts wait for one.
OLDEST_SECONDS = 120
FPL_CORE = "raw.githubusercontent.com/olbauday/FPL-Core-Insights/main/data/2025-2026"
GOAL_TYPES = {"regular": "Goal", "penalty": "Penalty", "ownGoal": "Own"}
CARD_TYPES = {"yellow": "Yellow", "red": "StraightRed", "yellowRed": "SecondYellow"}
NAMES = ["Ashby", "Brackdale", "Coldmere", "Dunholm", "Elderwood", "Fenshaw", "Grimstow", "Inkwell"]


@dataclass(frozen=True)
class Incident:
    kind: str  # In the feed's own word.
    side: int
    minute: int
    name: str
    added: int = 0
    lasts: float | None = None  # Minutes, until it is ruled out.
    first_name: str = ""  # Whose it is for its first three minutes.

    @property
    def is_goal(self):
        return self.kind in GOAL_TYPES.values()

    @property
    def clock(self):
        return f"{self.minute}+{self.added}'" if self.added else f"{self.minute}'"


@dataclass
class Script:
    fixture: Fixture
    incidents: list = field(default_factory=list)
    added: tuple = (3, 5)

    @property
    def length(self):
        return 90 + BREAK + sum(self.added)

    @property
    def goals(self):
        """Those that stand, in order."""
        return sorted((e for e in self.incidents if e.is_goal and not e.lasts), key=self.time_of)

    @property
    def score(self):
        sides = [goal.side for goal in self.goals]
        return sides.count(0), sides.count(1)

    def time_of(self, incident):
        """Minutes after kick-off."""
        before = self.added[0] + BREAK if incident.minute > 45 else 0
        return incident.minute + incident.added - 0.5 + before

    def code(self, name):
        return str(
            900_000_000 + sum(ord(letter) * 31**at for at, letter in enumerate(name)) % 10**8
        )

    def listed(self, time, side):
        return [
            replace(each, name=each.first_name) if each.first_name and since < 3 else each
            for each in self.incidents
            if each.side == side and 0 <= (since := time - self.time_of(each)) < (each.lasts or 999)
        ]

    def match(self, time):
        first = 45 + self.added[0]
        periods = [
            (0, "PreMatch", 0),
            (first, "FirstHalf", int(time) + 1),
            (first + BREAK, "HalfTime", first),
            (self.length, "SecondHalf", int(time - first - BREAK) + 46),
            (time + 1, "FullTime", 90 + self.added[1]),
        ]
        period, clock = next(each[1:] for each in periods if time < each[0])
        home, away = (
            {
                "name": club,
                "score": sum(each.is_goal for each in self.listed(time, side)),
                "redCards": sum(each.kind == "StraightRed" for each in self.listed(time, side)),
            }
            for side, club in enumerate((self.fixture.home, self.fixture.away))
        )
        answer = {"period": period, "clock": str(clock), "homeTeam": home, "awayTeam": away}
        return answer | {"matchId": self.fixture.feed_id}

    def events(self, time):
        def written(each):
            return {
                "goalType" if each.is_goal else "type": each.kind,
                "period": "FirstHalf" if each.minute <= 45 else "SecondHalf",
                "time": str(each.minute + each.added),
                "playerId": self.code(each.name),
            }

        home, away = (
            {
                "goals": [written(each) for each in listed if each.is_goal],
                "cards": [written(each) for each in listed if not each.is_goal],
                "subs": [],
            }
            for listed in (self.listed(time, side)[::-1] for side in (0, 1))
        )
        return {"awayTeam": away, "homeTeam": home}

    def stats(self, time):
        counts = {"Away": (41.3, 9.0, 0.8412), "Home": (58.7, 14.0, 1.9307)}
        keys = "possessionPercentage", "totalScoringAtt", "expectedGoals"
        match = self.match(time)
        return [
            {"side": side, "stats": dict(zip(keys, figures, strict=True)) | goals}
            for side, figures in counts.items()
            for score in [match[f"{side.lower()}Team"]["score"]]
            for goals in [{"goals": float(score)} if score else {}]
        ]

    def lineups(self, time):
        names = {name for each in self.incidents for name in (each.name, each.first_name) if name}
        sheet = {"players": [{"id": self.code(n), "lastName": n} for n in names], "formation": {}}
        return {"home_team": sheet, "away_team": {"players": [], "formation": {}}}


class ScriptedFeed:
    def __init__(self, clock, seed=0):
        self.clock = clock
        self.seed = seed
        self.scripts = {}
        self.stale_share = 0
        self.behind = timedelta()  # For every answer.
        self.is_down = False
        self.change = lambda kind, answer: answer

    def play(self, *scripts):
        self.scripts |= {script.fixture.feed_id: script for script in scripts}

    def get(self, url, max_bytes=None):
        """As a fetcher would. What is stale depends on the seed, not on the order of asking."""
        number, kind = re.search(r"/matches/(\d+)/?(\w*)$", url).groups()
        script, now = self.scripts[number], self.clock()
        random = Random(f"{self.seed} {number} {kind} {now}")
        age = random.uniform(0, OLDEST_SECONDS) * (random.random() < self.stale_share)
        time = (now - self.behind - timedelta(seconds=age) - script.fixture.kickoff) / MINUTE
        kind = kind or "match"
        return json.dumps(self.change(kind, getattr(script, kind)(time))).encode()

    def answer(self, handler, content):
        if self.is_down:
            handler.answer(503)
        else:
            handler.answer(200, self.get(handler.path))


def fixture_of(home, away, number=1):
    return Fixture(2026, home, away, KICKOFF, gameweek=2, feed_id=str(number))


def invented_script(fixture, random):
    kinds = 7 * ["Goal"] + ["Penalty", "Own", "Yellow", "Yellow", "StraightRed", "SecondYellow"]
    minutes = sorted(random.sample(range(1, 91), random.randrange(8)))
    incidents = [
        Incident(random.choice(kinds), random.randrange(2), minute, name, 2 * (minute in (45, 90)))
        for minute, name in zip(minutes, random.sample(NAMES, len(NAMES)), strict=False)
    ]
    return Script(fixture, incidents)


def real_scripts(mirror, gameweek):
    """A round of 2025-26, with every match at one kick-off."""
    folder = mirror / FPL_CORE / f"By Tournament/Premier League/GW{gameweek}"
    teams, matches, rows = (
        list(csv.DictReader((folder / f"{name}.csv").read_text("utf-8").splitlines()))
        for name in ("teams", "matches", "incidents")
    )
    clubs = {float(team["code"]): canonical(team["name"]) for team in teams}
    scripts = []
    for number, match in enumerate(matches, 1):
        incidents = [
            Incident(
                GOAL_TYPES.get(row["goal_type"]) or CARD_TYPES[row["card_type"]],
                int(row["team_side"] == "away"),
                int(row["minute"]),
                row["player_name"],
                int(row["added_time"] or 0),
            )
            for row in reversed(rows)
            if row["match_id"] == match["match_id"] and row["incident_type"] in ("goal", "card")
            if row["minute"]
        ]
        added = (max([3, *(e.added for e in incidents if e.minute == end)]) for end in (45, 90))
        home, away = (clubs[float(match[f"{side}_team"])] for side in ("home", "away"))
        script = Script(fixture_of(home, away, number), incidents, tuple(added))
        assert script.score == tuple(float(match[f"{side}_score"]) for side in ("home", "away"))
        scripts.append(script)
    return scripts


def with_second_thoughts(script, random):
    """Adds a goal that is ruled out, and first gives a real one to the wrong player."""
    minute = random.choice([*range(2, 38), *range(47, 82)])
    phantom = Incident("Goal", random.randrange(2), minute, "Phantom", lasts=random.uniform(1, 5))
    early = [each for each in script.goals if each.minute < 85]
    mistaken = random.choice(early) if early else None
    incidents = [
        replace(each, first_name="Mistaken") if each is mistaken else each
        for each in script.incidents
    ]
    return replace(script, incidents=[*incidents, phantom])


class Idle(Job):
    async def run(self):
        pass


class LiveGround(Ground):
    """The guild, with the bot polling a scripted feed."""

    def __init__(self, guild, monkeypatch, server):
        super().__init__(guild, monkeypatch)
        self.server, self.feed = server, ScriptedFeed(guild.clock)
        server.fail("/matches/", self.feed.answer)

    def play(self, *scripts):
        self.feed.play(*scripts)
        publish(*(script.fixture for script in scripts))
        self.move_to(KICKOFF - 5 * MINUTE)
        confirm_fixtures(self.guild.clock.now)

    async def at(self, *minutes):
        """Polls so many minutes after kick-off."""
        for each in minutes:
            await self.tick(KICKOFF + each * MINUTE, is_synced=each > SYNCED_AFTER)


@pytest.fixture
def loopback(monkeypatch, tmp_path):
    """Ask for this before `guild`. The bot is online, but its only source is this server."""
    with MirrorServer(tmp_path / "mirror") as server:
        monkeypatch.setenv("TOUCHLINE_MIRROR", server.url)
        monkeypatch.setenv("TOUCHLINE_OFFLINE", "0")
        monkeypatch.setattr(App, "upkeep_job", lambda *_: Idle())
        monkeypatch.setattr(job, "PATIENCE_SECONDS", 60)
        yield server


@pytest.fixture
def live(loopback, unhurried, guild, monkeypatch):
    return LiveGround(guild, monkeypatch, loopback)
