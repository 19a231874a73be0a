"""The feed as it stood on 77 days of 2025-26, through a real sync to a channel."""

import json
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from inference.bundles.bundle import Bundle, Snapshot
from inference.football.clubs import canonical
from inference.football.records import History, Line, Listing, Player, SquadList
from inference.football.seasons import season_start
from inference.state.league import LeagueState
from tests.support.folder import Folder
from tests.support.guild import words_of
from tests.support.layouts import path_of
from tests.support.matchday import Ground, posts_in
from tests.support.starter import starter
from training.replay import caught_up
from training.sources import premier_league

SEASON = 2025
FOLLOWED = ("Manchester City", "Bournemouth", "Chelsea")
FINAL_DATES = {  # The first was postponed from 21 March, and then listed as off until 22 May.
    "Manchester City vs Crystal Palace": datetime(2026, 5, 13, 19, tzinfo=UTC),
    "Brighton vs Chelsea": datetime(2026, 4, 21, 19, tzinfo=UTC),
    "Bournemouth vs Leeds": datetime(2026, 4, 22, 19, tzinfo=UTC),
    "Burnley vs Manchester City": datetime(2026, 4, 22, 19, tzinfo=UTC),
    "Bournemouth vs Manchester City": datetime(2026, 5, 19, 18, 30, tzinfo=UTC),
    "Chelsea vs Tottenham": datetime(2026, 5, 19, 19, 15, tzinfo=UTC),
}
SQUAD = [Line.KEEPER, *5 * [Line.DEFENCE], *5 * [Line.MIDFIELD], *3 * [Line.ATTACK]]


def matches_in(snapshot):
    weeks = json.loads(snapshot.read_bytes())["matchweeks"]
    return [match for week in weeks for match in week["data"]["data"]]


def clubs_of(match):
    return canonical(match["homeTeam"]["name"]), canonical(match["awayTeam"]["name"])


def start_with_invented_squads(folder, clubs):
    """The feed lists no players, and a preview needs some."""
    listings = [
        Listing(Player(100 * number + shirt, f"No. {shirt}", f"{club} {shirt}", line), club)
        for number, club in enumerate(clubs, 1)
        for shirt, line in enumerate(SQUAD, 1)
    ]
    state = LeagueState()
    squads = SquadList(SEASON, season_start(SEASON), tuple(listings))
    caught_up(state, History(squad_lists=(squads,)))
    provenance = replace(starter().bundle.provenance, checkpoint_season=SEASON)
    bundle = Bundle.write(folder.registry.next_folder(), starter().model, state, provenance)
    folder.registry.publish(bundle, Snapshot(state))


@pytest.mark.long
async def test_each_moved_match_is_previewed_once_for_its_final_date(
    samples, unhurried, guild, monkeypatch, tmp_path
):
    snapshots = sorted((samples / "premier-league-api" / "season-2025-history").glob("*.json"))
    assert len(snapshots) == 77
    folder, ground = Folder(None, tmp_path), Ground(guild, monkeypatch)
    start_with_invented_squads(folder, sorted({clubs_of(m)[0] for m in matches_in(snapshots[0])}))
    listing = path_of(folder.mirror, premier_league.list_address(SEASON))
    listing.parent.mkdir(parents=True)
    called_off = {}

    for snapshot in snapshots:
        folder.now = datetime.strptime(snapshot.name[:14], "%Y%m%dT%H%M%z")
        listing.write_text(json.dumps({"pagination": {}, "data": matches_in(snapshot)}))
        assert not folder.update().record.set_aside
        await ground.tick(folder.now, is_synced=False)
        if snapshot is snapshots[0]:
            await ground.subscribe(f"{', '.join(FOLLOWED)} 7 days")
        for fixture in guild.bot.app.models.predictor().fixtures:
            if fixture.is_off:
                called_off.setdefault(f"{fixture.home} vs {fixture.away}", []).append(folder.now)

    ((postponed, days),) = called_off.items()
    assert postponed == "Manchester City vs Crystal Palace"
    assert (f"{days[0]:%d %b}", f"{days[-1]:%d %b}") == ("08 Feb", "27 Apr")

    # Every change came over a week ahead, before any channel had been given the old date.
    titles = Counter(ground.titles)
    assert {title.partition(":")[0] for title in titles} == {"Preview", "Full time"}
    assert set(titles.values()) == {1}
    posts = {post.embeds[0].title: post for post in posts_in(guild.channel)}
    assert not any("Corrected" in words_of(post) for post in posts.values())
    for pair, kickoff in FINAL_DATES.items():
        preview = posts[f"Preview: {pair}"]
        assert f"<t:{int(kickoff.timestamp())}:F>" in words_of(preview)
        assert timedelta() < kickoff - preview.created_at <= timedelta(days=7)
        played = next(
            each
            for each in matches_in(snapshots[-1])
            if " vs ".join(clubs_of(each)) == pair and each["period"] == "FullTime"
        )
        score = f" {played['homeTeam']['score']}–{played['awayTeam']['score']} "
        assert f"Full time: {pair.replace(' vs ', score)}" in posts
