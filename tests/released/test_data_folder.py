"""A data folder that 0.1.0 wrote opens whole. README.md tells what had happened in it."""

import threading
import time
from asyncio import sleep
from datetime import UTC, datetime

import pytest

from inference.bundles.registry import ModelRegistry
from tests.released.recordings import Servers, recorded_messages, unpack
from tests.released.terminal import ask, has, touchline
from tests.support.guild import words_of
from tests.support.matchday import Ground
from tests.support.server import MirrorServer

SATURDAY = datetime(2026, 10, 3, 17, 10, tzinfo=UTC)
SUNDAY = datetime(2026, 10, 4, 18, 30, tzinfo=UTC)
PATIENCE_SECONDS = 120
EXPIRED = "expired"

# What was behind each button, and one choice of each menu: words that the answer must have.
CHOICES = {
    ">predict Arsenal": ["Arsenal vs Manchester United"],
    ">predict Everton": ["Everton"],
    ">predict Liverpool": ["Liverpool"],
    ">predict vs Everton": ["Arsenal", "Everton"],
    ">predict Arsenal vs Manchester City": ["Arsenal vs Manchester City"],
    ">predict Arsenal vs Manchester United": ["Arsenal vs Manchester United"],
    ">predict Tottenham vs Arsenal away": ["Arsenal vs Tottenham"],
    ">predict Arsenal vs Chelsea home without Gus Fenwell": ["without Fenwell"],
    ">predict Manchester City vs Chelsea home": ["Manchester City vs Chelsea"],
    ">preview all": ["Arsenal vs Manchester United"],
    ">preview Arsenal": ["Arsenal vs Manchester United"],
    ">preview Chelsea": ["Chelsea vs Nottingham Forest"],
    ">preview Everton": ["Chelsea vs Everton"],
    ">preview Tottenham": ["Tottenham vs Manchester United"],
    ">record": ["2 of 5"],
    ">scout Arsenal": ["Scouting report: Arsenal"],
    ">scout Manchester United": ["Scouting report: Manchester United"],
    ">lineup Everton": ["Everton: likely XI"],
    ">table Everton": ["Everton", "2026-27"],
    ">roles FW Arsenal": ["Strikers at Arsenal"],
    ">roles GK Arsenal": ["Goalkeepers at Arsenal"],
    ">player Émile Elderwood": ["Émile Elderwood (Nottingham Forest)"],
    ">player Ivo Ashwood": ["Ivo Ashwood (Arsenal)"],
    ">simulate Arsenal vs Chelsea at once": ["Simulation", "Chelsea"],
    ">worldcup 2022": ["2022", "Argentina"],
    ">worldcup 2018 Morocco": ["Morocco at the 2018"],
    ">worldcup 2026 Morocco": ["Morocco at the 2026"],
    ">help status": ["status"],
    "#41d3e109f7d2b6f5e59701ee": ["Chelsea vs Arsenal", "8 starters"],
    "#a596f8361307545f77595742": ["without Fenwell", "8 starters"],
    "#2ef1e05b24269aa360b56423": ["in a 3-4-2-1", "8 starters"],
    "#c03cbf87ad331318dbb73ba0": ["in a 3-4-3", "8 starters"],
    "#9ae9769119ce17cfbb5de8da": ["in a 3-4-1-2", "8 starters"],
    "#8d81781a85e9299bd43a6a74": ["in a 3-5-2", "8 starters"],
    "#c1a3dc90c93f71b28437a87e": ["in a 3-5-1-1", "8 starters"],
    "#35a2143697b3a2cf677a2c1b": ["in a 3-1-4-2", "8 starters"],
    "#a281442ee1d5e1548473710d": ["in a 3-2-4-1", "8 starters"],
    "#c029805568941535191e197c": ["in a 3-3-3-1", "8 starters"],
    "#84bd8fb538b9e9b26d45cb6c": ["in a 4-2-3-1", "Chelsea"],
    "#4452ebc3fb7039bf28c6e9e8": ["in a 4-4-2", "Chelsea"],
    "#0f83dafd58ca05c11090af2a": ["in a 4-3-3", "Chelsea"],
    ">unsubscribe Chelsea": ["Unsubscribed", "Chelsea"],
    ">unsubscribe Everton": ["Unsubscribed", "Everton"],
    ">unsubscribe all": ["no subscription"],
}


@pytest.fixture
def home(tmp_path):
    return unpack("data-folder", tmp_path)


@pytest.fixture
def terminal(home, monkeypatch):
    monkeypatch.setenv("TOUCHLINE_HOME", str(home))
    monkeypatch.setenv("TOUCHLINE_NOW", SATURDAY.isoformat())


class Upgrade(Servers):
    """The servers as 0.1.0 left them, with its messages, for today's bot to start in."""

    def __init__(self, guild, home, monkeypatch):
        super().__init__(guild.env)
        assert (self.north.id, self.dm.id) == (1544134695321600000, 1544134695321600016)
        self.guild, self.ground = guild, Ground(guild, monkeypatch)
        self.old_messages = [(each, self._restore(each)) for each in recorded_messages()]
        self.ground.move_to(SATURDAY, is_synced=False)
        self._seen = {message.id for _, message in self.old_messages}
        monkeypatch.setenv("TOUCHLINE_HOME", str(home))

    def _restore(self, recorded):
        self.ground.move_to(datetime.fromisoformat(recorded["at"]), is_synced=False)
        channel, backend = self.channels[recorded["channel"]], self.guild.env.backend
        embeds = [{"title": recorded["title"]}] if recorded["title"] else []
        backend.create_message(
            channel.id,
            self.guild.bot.user.id,
            "…",
            embeds=embeds,
            components=recorded["components"],
            broadcast=False,
        )
        return channel.last_message

    async def say(self, text, by, channel):
        answer = await self.guild.say(text, by=by, channel=channel)
        if answer:
            self._seen.add(answer.id)
        return answer and words_of(answer)

    def new_posts(self):
        return [
            (name, message)
            for name, channel in self.channels.items()
            for message in channel.history()
            if message.author.bot and message.embeds and message.id not in self._seen
        ]

    async def expect(self, moment, titles):
        """Those posts arrive, and after a restart there are still no others."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(self.new_posts()) < len(titles) and time.monotonic() < deadline:
            await self.ground.tick(moment, is_synced=False)
            await sleep(0.05)
        await self.guild.restart()
        await self.ground.tick(moment, is_synced=False)
        posts = self.new_posts()
        assert sorted((name, post.embeds[0].title) for name, post in posts) == sorted(titles)
        self._seen |= {post.id for _, post in posts}
        return {(name, post.embeds[0].title): post for name, post in posts}


@pytest.fixture
def upgrade(unhurried, guild, home, monkeypatch):
    return Upgrade(guild, home, monkeypatch)


@pytest.fixture
async def bot(upgrade):
    """Started offline, and so with nothing rebuilt from the sources."""
    await upgrade.guild.restart()
    return upgrade


async def test_servers_and_members_keep_their_choices(bot):
    north = await bot.say("?settings", bot.north_manager, bot.lobby)
    has(north, "`?`", f"<#{bot.football.id}>", f"<#{bot.matchday.id}>", "Arsenal")
    has(await bot.say("!settings", bot.south_manager, bot.general), "`!`", "All", "Everton")
    has(await bot.say("?club", bot.north_manager, bot.football), "**Arsenal**, this server’s")
    has(await bot.say("?club", bot.fan, bot.football), "**Liverpool**, your own")
    assert await bot.say("!club", bot.fan, bot.football) is None
    assert await bot.say("?club", bot.fan, bot.lobby) is None


async def test_every_subscription_keeps_its_terms(bot):
    north = await bot.say("?subscriptions", bot.north_manager, bot.football)
    football, matchday, archive = north.split("\n\n")[:3]
    has(football, f"<#{bot.football.id}>", "Arsenal", "2 days before kick-off and the result")
    has(matchday, f"<#{bot.matchday.id}>", "every match", "23 hours", f"<@&{bot.fans.id}>")
    has(archive, f"<#{bot.archive.id}>", "Tottenham", "Paused", "not allowed to post there")
    assert "Paused" not in football + matchday
    south = await bot.say("!subscriptions", bot.south_manager, bot.general)
    has(south, "**Chelsea**, a preview 24 hours", "**Everton**, the result")
    await bot.fan.send_dm("!subscriptions")
    has(words_of(bot.dm.last_message), "**Everton**, a preview 3 days", "team news and the result")


async def test_a_member_can_still_erase_what_they_stored(bot):
    await bot.fan.send_dm("!forget")
    await bot.fan.send_dm("!subscriptions")
    assert "Everton" not in words_of(bot.dm.last_message)
    has(await bot.say("?club", bot.fan, bot.football), "**Arsenal**, this server’s")


async def test_an_old_button_works_or_says_that_it_has_expired(bot):
    places, buttons, menus = {}, set(), {}
    for recorded, message in bot.old_messages:
        for component in (each for row in recorded["components"] for each in row["components"]):
            values = {option["value"] for option in component.get("options", ())}
            if values:
                menus.setdefault(component["placeholder"], set()).update(values)
            else:
                buttons.add(component["custom_id"])
            for token in values or [component["custom_id"]]:
                places.setdefault(token, (recorded["channel"], message, component["custom_id"]))
    assert buttons <= set(CHOICES)
    assert all(values & set(CHOICES) for values in menus.values())

    expired = set()
    for token, words in CHOICES.items():
        channel, message, custom_id = places[token]
        member = {"general": bot.south_manager, "dm": bot.fan.user}.get(channel, bot.north_manager)
        if token == custom_id:
            result = await member.click(message, custom_id=custom_id)
        else:
            result = await member.select(message, [token], custom_id=custom_id)
        answer = words_of(result.response.message)
        if EXPIRED in answer:
            expired.add(token)
        else:
            has(answer, *words)
    # A short button carries its own command; a long one has only a key to `users.db`.
    short, long = ">predict Arsenal", "#8d81781a85e9299bd43a6a74"
    assert short in expired or long not in expired, "the long buttons' commands were lost"


def test_the_terminal_keeps_its_club_and_subscription(terminal):
    assert ask("!club")["data"]["club"] == "Manchester City"
    has(ask("!subscriptions")["text"], "Tottenham, a preview 3 hours before kick-off, team news")


def test_the_record_is_whole(terminal):
    record = ask("!record")
    figures = {"matches": 5, "right": 2, "starters_named": 85, "formations_right": 5}
    assert figures.items() <= record["data"].items()
    assert record["data"]["rps"] == pytest.approx(0.350020, abs=1e-6)
    has(record["text"], "Manchester City 2–0 Tottenham (I said Tottenham win 68%)")
    has(record["text"], "Tottenham 3–1 Arsenal (I said Tottenham win 90%)")
    assert ask("!record Arsenal")["data"]["matches"] == 1


def test_the_present_answers_before_any_sync(terminal):
    """With the starter's weights, which were fitted on another league than model 0002's."""
    forecast = ask("!predict Arsenal")
    assert forecast["data"]["kickoff"] == "2026-10-04T13:00:00Z"
    chances = {"win": 0.4371, "draw": 0.2532, "loss": 0.3098}
    assert forecast["data"]["outcome"] == pytest.approx(chances, abs=0.05)
    has(forecast["text"], "Manchester United", "3-4-2-1", "Inkholm")
    has(ask("!lineup Arsenal")["text"], "Duncombe")
    has(ask("!player Ivo Ashwood")["text"], "out-and-out striker")
    report = ask("!scout Everton")
    has(report["text"], "4-3-3")
    assert round(report["data"]["lately"]["possession"]) == 47
    has(ask("!fixtures")["text"], "Postponed\nEverton vs Liverpool")
    leader = ask("!table")["data"]["table"][0]
    assert (leader["club"], leader["played"], leader["points"]) == ("Tottenham", 4, 9)


def test_the_status_remembers_retraining_and_failures(terminal):
    status = ask("!status")["text"]
    has(status, "The starter model", "2 days ago, put a new model into service")
    has(status, "Delivery", "2 failures", "Service Unavailable")


def test_its_models_give_way_to_the_starter_and_cannot_be_gone_back_to(terminal, home):
    registry = ModelRegistry(home)
    assert [bundle.name for bundle in registry.bundles()] == ["starter", "0001", "0002"]
    assert [bundle.name for bundle in registry.fallbacks()] == ["starter"]
    assert registry.next_folder().name == "0003"
    assert ask("!status")["data"]["model"] == "starter"


def test_the_doctor_finds_no_damage(terminal, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "MTIzNDU2Nzg5MDEyMzQ1Njc4.not.real")
    touchline("doctor")


@pytest.mark.parametrize("lost", [[], ["warehouse.db"]], ids=["whole", "warehouse rebuilt"])
async def test_it_answers_through_a_sync_and_sends_just_the_posts_that_are_owed(
    upgrade, home, lost, unpaced, tmp_path, monkeypatch
):
    bot, mirrors, is_answering = upgrade, unpack("sources", tmp_path), threading.Event()
    for name in lost:
        (home / name).unlink()

    def held_back(handler, content):
        is_answering.wait(PATIENCE_SECONDS)
        handler.answer(200 if content else 404, content)

    async def has_answers():
        has(await bot.say("?lineup", bot.north_manager, bot.football), "Arsenal", "Duncombe")

    async def start(moment, mirror):
        """The bot is asked something while its first sync waits for the sources."""
        is_answering.clear()
        try:
            sources.folder = mirrors / mirror
            bot.ground.move_to(moment, is_synced=False)
            sources.requests.clear()
            await bot.guild.restart()
            await bot.guild.until(lambda: sources.requests, PATIENCE_SECONDS)
            await has_answers()
        finally:
            is_answering.set()

    with MirrorServer(mirrors) as sources:
        sources.fail("", held_back)
        monkeypatch.setenv("TOUCHLINE_MIRROR", sources.url)
        monkeypatch.delenv("TOUCHLINE_OFFLINE")
        await start(SATURDAY, "saturday")
        await bot.expect(SATURDAY, [("general", "Preview: Chelsea vs Nottingham Forest")])
        await start(SUNDAY, "sunday")
        arsenal = "Full time: Arsenal 3–0 Manchester United"
        chelsea = "Full time: Chelsea 1–1 Nottingham Forest"
        posts = await bot.expect(
            SUNDAY,
            [
                *(("football", arsenal), ("matchday", arsenal)),
                *(("general", chelsea), ("matchday", chelsea)),
                ("archive", "Full time: Manchester City 2–0 Tottenham"),  # Its daily try.
                ("dm", "Preview: Everton vs Liverpool"),
            ],
        )
        await has_answers()

    has(words_of(posts["matchday", arsenal]), "Arsenal win 44%")
    assert not posts["matchday", chelsea].content  # Its preview has pinged already.
    record = await bot.say("?record", bot.fan, bot.football)
    has(record, "3 of 7", "Chelsea 1–1 Nottingham Forest (I said Chelsea win ")
