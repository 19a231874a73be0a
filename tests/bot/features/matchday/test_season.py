"""A season, real or invented, played through the real bot from a model fitted before it."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import pytest

from bot.core.serving import ServingModel
from inference.bundles.bundle import Bundle
from inference.football.records import (
    MATCH_LENGTH,
    Fixture,
    History,
    Listing,
    Match,
    SquadList,
    TeamSheet,
)
from inference.football.seasons import season_start
from inference.forecast import Venue
from inference.predictor import Predictor
from tests.support.guild import words_of
from tests.support.matchday import DAY, HOUR, MINUTE, Ground, posts_in
from tests.support.seasons import trainable_league
from tests.support.warehouse import sync_folder
from training.fit.model import fit_model
from training.history import load_history
from training.release.retraining import write_bundle
from training.replay import between, caught_up, rebuild_snapshot

SHEETS = 70 * MINUTE  # Before kick-off.
UNDISTURBED = 6 / 38  # The share of a season that comes before any postponement.


@dataclass(frozen=True)
class Season:
    """What is replayed, how much goes wrong, and the least that must still come of it."""

    history: History
    year: int
    fitted_from: int
    postponements: int
    outages: int
    kill_chance: float  # At each step.
    least_posts: int
    least_settled: int


@pytest.fixture
def real(real_history):
    return Season(
        real_history,
        2025,
        fitted_from=2023,  # Two seasons make a sound model, quickly.
        postponements=12,
        outages=24,
        kill_chance=0.04,
        least_posts=900,
        least_settled=350,
    )


@pytest.fixture
def invented(tmp_path, quick_fits):
    summer, warehouse = season_start(2027) - DAY, tmp_path / "invented.db"
    mirror = trainable_league().write(tmp_path / "mirror", until=summer)
    assert not sync_folder(warehouse, mirror, summer).failures
    return Season(
        load_history(warehouse),
        2026,
        fitted_from=2020,
        postponements=6,
        outages=12,
        kill_chance=0.25,
        least_posts=120,
        least_settled=45,
    )


@pytest.fixture(params=["invented", pytest.param("real", marks=pytest.mark.long)])
def season(request):
    return request.getfixturevalue(request.param)


@dataclass(frozen=True)
class Billing:
    """A match, and perhaps an invented earlier date that is called off."""

    match: Match
    first_date: datetime | None = None
    called_off: datetime | None = None

    @property
    def pair(self):
        return self.match.home.club, self.match.away.club

    def fixture(self, now):
        """As a source would list it at that moment."""
        match, sides = self.match, (self.match.home, self.match.away)
        fixture = Fixture(match.season, *self.pair, match.kickoff)
        if self.first_date and now < self.first_date + 3 * DAY:
            return replace(fixture, kickoff=self.first_date if now < self.called_off else None)
        if now >= match.kickoff - SHEETS:
            home_sheet, away_sheet = map(sheet_of, sides)
            fixture = replace(fixture, home_sheet=home_sheet, away_sheet=away_sheet)
        if now >= match.kickoff + MATCH_LENGTH:
            fixture = replace(fixture, score=tuple(side.goals for side in sides))
        return fixture

    def moments(self):
        kickoff = self.match.kickoff
        times = [kickoff - DAY, kickoff - SHEETS, kickoff + MATCH_LENGTH]
        return times + ([self.first_date - DAY, self.called_off] if self.first_date else [])


def sheet_of(side):
    starters = [each for each in side.appearances if each.started]
    is_placed = all(each.slot is not None for each in starters)
    starters.sort(key=lambda each: each.slot or 0)
    return TeamSheet(tuple(each.player for each in starters), side.formation if is_placed else None)


def with_opening_squads(history, year):
    """The mirror's first sound squad list is from the second week: keep just its names."""
    first = next(each for each in history.squad_lists if each.season == year)
    names = tuple(Listing(each.player, each.club) for each in first.listings)
    lists = (*history.squad_lists, SquadList(year, season_start(year), names))
    return replace(history, squad_lists=tuple(sorted(lists, key=lambda each: each.known_at)))


def bill(season, rng):
    played = season.history.matches
    matches = [each for each in played if (each.season, each.division) == (season.year, 1)]
    later = range(round(UNDISTURBED * len(matches)), len(matches))
    billings = [Billing(match) for match in matches]
    for number, place in enumerate(rng.sample(later, season.postponements)):
        first_date = matches[place].kickoff - rng.randint(7, 30) * DAY
        notice = (25 * HOUR, 3 * HOUR)[number % 2]
        billings[place] = Billing(matches[place], first_date, first_date - notice)
    return billings


class World:
    """Stands in for the sync: the state takes in each piece of news once its time has come."""

    def __init__(self, bundle, history, billings, start):
        self.bundle, self.history, self.billings = bundle, history, billings
        self.now = start
        self.state = rebuild_snapshot(bundle, between(history, None, self.now)).state
        self.news = between(history, self.now, None)
        self.fixtures, self.predictor = {}, None

    def advance(self, now):
        just_after = now + timedelta(seconds=1)
        news = between(self.news, self.now, just_after)
        self.now = just_after
        caught_up(self.state, news)
        for billing in self.billings:
            known = self.fixtures.get(billing.pair)
            if known is None or known.score is None:
                self.fixtures[billing.pair] = billing.fixture(now)
        fixtures = tuple(sorted(self.fixtures.values(), key=lambda each: each.kickoff or now))
        if (
            news.matches
            or news.squad_lists
            or not self.predictor
            or fixtures != self.predictor.fixtures
        ):
            model = self.bundle.model
            self.predictor = Predictor(model, self.state, fixtures, self.bundle, now.isoformat())


@dataclass(frozen=True)
class Follower:
    channel: object
    clubs: tuple = ()  # Empty for all.
    lead: timedelta = DAY
    wants_build_up: bool = True


def owed(billing, follower, chances):
    """The titles that a channel should get, given the moments at which posting was possible."""
    match, (home, away) = billing.match, billing.pair
    kickoff, lead, versus = match.kickoff, follower.lead, f"{home} vs {away}"
    if follower.clubs and not {home, away} & set(follower.clubs):
        return []

    def could(start, end):
        return any(start <= moment < end for moment in chances)

    titles = []
    if follower.wants_build_up:
        if billing.first_date and could(billing.first_date - lead, billing.called_off):
            titles.append(f"Preview: {versus}")
            if could(billing.called_off, billing.first_date + DAY):
                titles.append(f"Postponed: {versus}")
        if could(kickoff - lead, kickoff - SHEETS):
            titles.append(f"Preview: {versus}")
        if could(kickoff - SHEETS, kickoff):
            titles.append(f"Team news: {versus}")
    if could(kickoff + MATCH_LENGTH, kickoff + 2 * DAY):
        titles.append(f"Full time: {home} {match.home.goals}–{match.away.goals} {away}")
    return titles


async def follow(ground):
    guild = ground.guild
    derby, fan = guild.server.create_text_channel("north-london"), guild.fan.user
    guild.server.create_role("Fans", mentionable=True)
    await ground.subscribe("all @Fans")
    await ground.subscribe("Arsenal and Tottenham 2 days", derby)
    await fan.send_dm("!subscribe Everton results")
    return [
        Follower(guild.channel),
        Follower(derby, ("Arsenal", "Tottenham"), 2 * DAY),
        Follower(fan.dm_channel, ("Everton",), wants_build_up=False),
    ]


async def play(ground, world, season, rng):
    """Returns the moments at which the bot and Discord were both up, and a count of mishaps."""
    guild, chances, mishaps = ground.guild, [], Counter()
    moments = sorted({moment for billing in world.billings for moment in billing.moments()})
    starts = rng.sample(moments, season.outages)
    outages = {start: rng.choice(("bot", "Discord")) for start in starts}
    down, until = None, None
    for now in moments:
        world.advance(now)
        ground.move_to(now)
        if down and now >= until:
            guild.env.backend.faults.clear()
            if down == "bot":
                await guild.restart()
            down = None
        if not down and (down := outages.get(now)):
            until = now + rng.choice((1, 3, 30, 60)) * HOUR
            mishaps[down] += 1
            if down == "bot":
                await guild.bot.scheduler.stop()
            else:
                guild.env.inject_error("*", "/channels/*", status=503, times=None)
        if down == "bot":
            continue
        is_killed = not down and rng.random() < season.kill_chance
        ground.kill = kill = rng.choice(("before", "after")) if is_killed else None
        await guild.bot.scheduler.run_now()
        if is_killed:
            mishaps[kill] += ground.kill is None
            ground.kill = None
            await guild.restart()
            await guild.bot.scheduler.run_now()
        if not down:
            chances.append(now)
    return chances, mishaps


def check_against_the_past(bundle, history, settled):
    """A frozen forecast is just what a fresh start gives, knowing only what came before it."""
    tip, fixture = settled.blind, settled.fixture
    past = between(history, None, tip.made_at + timedelta(seconds=1))
    predictor = Predictor(bundle.model, rebuild_snapshot(bundle, past).state)
    forecast = predictor.forecast((fixture.home, fixture.away), Venue.HOME, fixture.kickoff)
    assert tip.outcome == pytest.approx(forecast.outcome)


async def test_a_season_with_no_post_lost_or_doubled_and_no_hindsight(
    season, unhurried, guild, monkeypatch, tmp_path
):
    rng, start = random.Random(2025), season_start(season.year)
    past = between(season.history, season_start(season.fitted_from), start)
    bundle = Bundle(write_bundle(tmp_path / "bundle", fit_model(past), None).folder)
    assert bundle.provenance.trained_through < start
    ground = Ground(guild, monkeypatch)
    ground.move_to(start, is_synced=False)
    followers = await follow(ground)
    history = with_opening_squads(season.history, season.year)
    world = World(bundle, history, bill(season, rng), start)
    monkeypatch.setattr(ServingModel, "predictor", lambda _: world.predictor)

    chances, mishaps = await play(ground, world, season, rng)

    assert min(mishaps[each] for each in ("bot", "Discord", "before", "after")) >= 3
    kickoffs = {" vs ".join(each.pair): each.match.kickoff for each in world.billings}
    for follower in followers:
        posts = posts_in(follower.channel)
        expected = (title for each in world.billings for title in owed(each, follower, chances))
        assert Counter(post.embeds[0].title for post in posts) == Counter(expected)
        for post in posts:
            kind, pair = post.embeds[0].title.split(": ")
            assert kind == "Full time" or post.created_at < kickoffs[pair]
    assert len(posts_in(guild.channel)) > season.least_posts

    record = words_of(await guild.say("!record"))  # It settles what a last outage left open.
    settled = guild.bot.app.frozen.settled()
    assert len(settled) > season.least_settled
    assert all(each.said.as_of < each.said.made_at < each.fixture.kickoff for each in settled)
    for each in rng.sample([each for each in settled if each.blind], 2):
        check_against_the_past(bundle, history, each)
    right = sum(each.is_right for each in settled)
    assert f"I called {right} of {len(settled)} right" in record
