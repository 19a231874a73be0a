"""A source is wrong or late, all the way from its files to a channel."""

import shutil
from datetime import timedelta

import pytest

from tests.support.folder import FPL_CORE, Folder
from tests.support.guild import words_of
from tests.support.layouts import edit_csv, fantasy_id, match_id, path_of
from tests.support.league import League
from tests.support.matchday import DAY, HOUR, Ground, posts_in
from tests.support.world import World
from training.sources import football_data

LEAGUE = League(seasons=[2026], size=4)
GAMES = LEAGUE.top_flight(2026)
GAME = GAMES[4]  # The first of the third gameweek.
HOME, AWAY = GAME.home.club.name, GAME.away.club.name
RETURN = next(each for each in GAMES if (each.home.club.name, each.away.club.name) == (AWAY, HOME))
PREVIEW = f"Preview: {HOME} vs {AWAY}"
RESULT = f"Full time: {HOME} {GAME.home.goals}–{GAME.away.goals} {AWAY}"


class Story:
    """One channel that follows the hosts of GAME, and sources that a test may spoil."""

    def __init__(self, ground, root, feed):
        self.ground, self.feed = ground, feed
        self.folder = Folder(LEAGUE, root).leave_the_starter()
        self.world = World(root, LEAGUE, GAME.kickoff - 2 * DAY, feed)

    async def at(self, hours, spoil=lambda world: None, game=GAME):
        """The titles that the channel has, after a sync at so many hours from kick-off."""
        self.world.move_to(now := game.kickoff + hours * HOUR)
        spoil(self.world)
        self.folder.now = now
        self.folder.update(feed=self.feed)
        await self.ground.tick(now, is_synced=False)
        return self.ground.titles

    async def status(self):
        return words_of(await self.ground.guild.say("!status"))

    @property
    def last_post(self):
        return words_of(posts_in(self.ground.guild.channel)[-1])


@pytest.fixture
def begin(unhurried, guild, monkeypatch, tmp_path):
    async def begin(*, feed):
        story = Story(Ground(guild, monkeypatch), tmp_path, feed)
        await story.at(-48)
        await story.ground.subscribe(f"{HOME} preview and results")
        return story

    return begin


def results_file(world):
    return path_of(world.mirror, football_data.address(2026))


def in_results(**cells):
    return lambda world: edit_csv(results_file(world), lambda rows: rows[-1].update(cells))


def in_fpl_alone(**cells):
    """Before football-data has the match."""

    def spoil(world):
        edit_csv(results_file(world), list.pop)
        world.edit(GAME.gameweek, "matches", lambda rows: rows[0].update(cells))

    return spoil


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"HomeTeam": AWAY, "AwayTeam": HOME}, "that day’s match was"),
        ({"HomeTeam": "Notts Forest"}, "Set aside"),
        ({"AwayTeam": "Man Untied"}, "Man Untied"),
        ({"Date": "09/12/2026"}, "in the future"),
        ({"AvgCH": 1000, "AvgCD": 1000, "AvgCA": 1.0}, "Set aside"),
    ],
)
async def test_a_bad_row_is_named_until_it_is_mended_and_costs_no_post(begin, cells, words):
    story = await begin(feed=True)
    await story.at(-20)
    assert await story.at(2.5, in_results(**cells)) == [PREVIEW, RESULT]
    assert words in (status := await story.status()) and "All is well" not in status
    assert await story.at(2.8) == [PREVIEW, RESULT]
    assert "All is well" in await story.status()
    assert "Corrected" not in story.last_post
    assert f"Preview: {AWAY} vs {HOME}" in await story.at(-20, game=RETURN)


def undated_copy(world):
    copy = {"match_id": match_id(GAME), "kickoff_time": ""}
    copy |= {"home_team": GAME.home.club.code, "away_team": GAME.away.club.code}
    world.edit(GAME.gameweek + 2, "matches", lambda rows: rows.append(rows[0] | copy))


def blank_kickoffs(world):
    for gameweek in range(GAME.gameweek, GAMES[-1].gameweek + 1):
        world.edit(gameweek, "matches", lambda rows: [row.update(kickoff_time="") for row in rows])


def dropped(world):
    world.edit(GAME.gameweek, "matches", lambda rows: rows.pop(0))


@pytest.mark.parametrize("spoil", [undated_copy, blank_kickoffs, dropped])
async def test_a_missing_date_calls_nothing_off(begin, spoil):
    story = await begin(feed=False)
    for hours, change in ((-20, lambda world: None), (-10, spoil), (-5, lambda world: None)):
        assert await story.at(hours, change) == [PREVIEW]
    assert await story.at(2.5) == [PREVIEW, RESULT]


async def test_a_blank_score_holds_back_only_that_result(begin):
    story = await begin(feed=False)
    await story.ground.subscribe("all results")

    def spoil(world):
        results_file(world).unlink()
        world.edit(GAME.gameweek, "matches", lambda rows: rows[0].update(away_score=""))

    (other,) = await story.at(2.5, spoil, GAMES[5])
    assert GAMES[5].home.club.name in other and "away\\_score" in await story.status()
    assert await story.at(3, game=GAMES[5]) == [other, RESULT]


async def test_a_finished_score_gives_way_to_an_abandonment_and_the_replay_is_previewed(begin):
    story, replay = await begin(feed=True), GAME.kickoff + 3 * DAY

    def feed_says(**fields):
        def spoil(world):
            for _ in range(sum(GAME.kickoff <= each.kickoff < world.now for each in GAMES)):
                edit_csv(results_file(world), list.pop)
            world.edit_feed(GAME, **fields)

        return spoil

    await story.at(-20)
    told = [PREVIEW, f"Abandoned: {HOME} vs {AWAY}"]
    assert await story.at(2.5, feed_says(period="FullTime", resultType="Abandoned")) == told
    rearranged = feed_says(period="PreMatch", kickoff=replay.isoformat(), resultType="Abandoned")
    assert await story.at(52, rearranged) == [*told, PREVIEW]
    assert f"<t:{int(replay.timestamp())}:F>" in story.last_post


async def test_an_early_score_is_corrected_in_place(begin):
    story = await begin(feed=False)
    for hours, home, away in ((2.1, 0, 1), (2.5, 1, 2)):
        titles = await story.at(hours, in_fpl_alone(home_score=home, away_score=away))
        assert titles == [f"Full time: {HOME} {home}–{away} {AWAY}"]
    assert f"I gave the result as {HOME} 0–1 {AWAY}" in story.last_post


@pytest.mark.parametrize(
    ("code", "news"),
    [("i", "Ankle injury"), ("s", f"Suspended until {GAME.kickoff + 6 * DAY:%d %b}")],
)
async def test_the_preview_has_this_mornings_team_news(begin, code, news):
    story, player = await begin(feed=True), GAMES[0].home.outings[5].player
    assert GAMES[0].home.club.name in (HOME, AWAY)

    def spoil(world):
        def change(rows):
            (row,) = (each for each in rows if each["id"] == str(fantasy_id(player, 2026)))
            row.update(status=code, news=news, chance_of_playing_next_round=0)

        world.edit(GAME.gameweek - 1, "playerstats", change)

    assert await story.at(-20, spoil) == [PREVIEW]
    assert any("Out:" in line and player.surname in line for line in story.last_post.splitlines())


async def test_a_source_that_has_stopped_is_named_and_posts_go_on(begin, tmp_path):
    story = await begin(feed=True)
    stopped = shutil.copytree(story.world.mirror / FPL_CORE, tmp_path / "stopped")

    def spoil(world):
        shutil.rmtree(world.mirror / FPL_CORE)
        shutil.copytree(stopped, world.mirror / FPL_CORE)

    assert await story.at(-20, spoil, RETURN) == [f"Preview: {AWAY} vs {HOME}"]
    status = await story.status()
    assert "FPL-Core-Insights answers, but" in status and "All is well" not in status


async def test_a_sync_by_a_clock_a_year_ahead_repeats_and_loses_no_post(begin):
    story = await begin(feed=True)
    await story.at(-20)
    story.folder.now = story.ground.guild.clock.now = GAME.kickoff + timedelta(days=365)
    story.folder.update()
    await story.ground.guild.bot.scheduler.run_now()
    postponed = await story.at(-10, lambda world: world.edit_feed(GAME, period="Postponed"))
    assert postponed == [PREVIEW, f"Postponed: {HOME} vs {AWAY}"]
    assert (await story.at(2.5))[-1] == RESULT
    assert "All is well" in await story.status()
