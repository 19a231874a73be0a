from dataclasses import replace
from datetime import timedelta

from inference.bundles.rivalries import PackagedRivalries
from inference.football.ties import TieEnding
from inference.storage import read_json
from tests.support.folder import TODAY
from tests.support.matchday import MATCH
from tests.support.seasons import serve
from training.meetings import sum_rivalries


def record_of(games, club):
    margins = [(g.home.goals - g.away.goals) * (-1, 1)[g.home.club.name == club] for g in games]
    return sum(m > 0 for m in margins), margins.count(0), sum(m < 0 for m in margins)


def results(record):
    return record["wins"], record["draws"], record["losses"]


def test_a_fresh_install_has_the_totals_and_says_what_it_lacks(talk):
    reply = talk("h2h arsenal")
    assert (reply.data["club"], reply.data["opponent"]) == ("Tottenham", "Arsenal")
    assert results(reply.data["league"]) == (9, 8, 15)  # From 2010-11 to 2025-26.
    assert "**Arsenal lead** in 32 league meetings since 2010-11: 15 wins to 9" in reply.text
    assert reply.data["meetings"] == []
    assert "Until my first sync" in reply.footer
    assert "22 league meetings since 2015-16" in talk("h2h real madrid barcelona").text
    assert "no meeting" in talk("h2h Hull vs Barcelona").text
    assert "against whom?" in talk("h2h").text


def test_this_seasons_matches_are_added_and_cups_kept_apart(talk, monkeypatch):
    before = talk("h2h Tottenham Everton").data
    tie = replace(
        MATCH,
        kickoff=MATCH.kickoff + timedelta(3),
        competition="fa-cup",
        score=(1, 2),
        ending=TieEnding(had_extra_time=True, normal_time=(1, 1)),
    )
    serve(talk, monkeypatch, fixtures=(replace(MATCH, score=(3, 0)), tie))
    reply = talk("h2h Tottenham Everton")
    gains = {
        kind: [a - b for a, b in zip(results(reply.data[kind]), results(before[kind]), strict=True)]
        for kind in ("league", "cups")
    }
    assert gains == {"league": [1, 0, 0], "cups": [0, 1, 0]}
    assert reply.fields[0].value.splitlines() == [
        "Tottenham 1–1 Everton · 1 Sep 2026 · FA Cup",
        "Tottenham 3–0 Everton · 29 Aug 2026",
    ]


def test_each_meeting_counts_once_whether_the_starter_or_a_sync_brought_it(
    synced, talk, monkeypatch, tmp_path
):
    now = talk.clock.now = TODAY + timedelta(365)
    synced.move_to(now).update()
    packaged = sum_rivalries(synced.home / "warehouse.db", 2027)
    packaged.write(tmp_path)
    stored = read_json(tmp_path / "rivalries.json.gz", PackagedRivalries, 1)
    monkeypatch.setattr("bot.features.head_to_head.packaged_rivalries", lambda: stored)
    clubs = [club.name for club in synced.league.members[2026][:2]]
    games = [
        game
        for game in synced.league.games
        if game.is_over(now) and {side.club.name for side in game.sides} == {*clubs}
    ]
    assert {game.season for game in games} == {2026, 2027}
    for club, opponent in (clubs, clubs[::-1]):
        data = talk(f"h2h {club} vs {opponent}").data
        assert results(data["league"]) == record_of(games, club)
        assert [each["score"] for each in data["meetings"]] == [
            (game.home.goals, game.away.goals) for game in reversed(games)
        ]
