"""Cup ties, from each source's files to the one record."""

import json
import random
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from inference.football.competitions import COMPETITIONS
from inference.football.leagues import CupStage
from inference.football.records import MatchStatus
from inference.football.ties import Decider, TieEnding
from tests.support.cups import Tie, write_core_ties, write_feed_ties
from tests.support.layouts import path_of
from tests.support.league import League
from tests.support.server import MirrorServer
from tests.support.world import World, xi_of
from training.fetch import Fetcher, RetryPolicy
from training.history import join_stored
from training.sources import openfootball, premier_league
from training.sources.reading import SourceFile
from training.warehouse.sync import poll_feed, sync

pytest_plugins = ["tests.support.warehouse"]

LEAGUE = League(seasons=[2026], size=4)  # Its gameweeks are six weeks apart, from 22 August.
SPURS, EVERTON, ARSENAL, CITY = LEAGUE.members[2026]
GAME = next(game for game in LEAGUE.top_flight(2026) if game.home.club is SPURS)
NOW = datetime(2027, 3, 25, tzinfo=UTC)


def on(month, day):
    return datetime(2026 + (month < 7), month, day, 20, tzinfo=UTC)


AUTUMN = Tie("league-cup", "Port Vale", SPURS, on(9, 30))
FIRST = Tie("champions-league", "Bayern München", SPURS, on(3, 9), (2, 1), gameweek=6, id=901)
SECOND = Tie("champions-league", SPURS, "Bayern München", on(3, 17), gameweek=6, id=902)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("ties"), LEAGUE, NOW, feed=True)
    world.sync()
    return world


@pytest.fixture
def world(original, tmp_path):
    shutil.copytree(original.mirror.parent, tmp_path, dirs_exist_ok=True)
    twin = object.__new__(World)
    vars(twin).update(
        vars(original), mirror=tmp_path / "mirror", warehouse=tmp_path / "warehouse.db"
    )
    return twin


def joined(world, core=(), feed=()):
    write_core_ties(world.mirror, 2026, core)
    write_feed_ties(world.mirror, 2026, feed)
    assert not world.sync().failures
    return join_stored(world.warehouse.parent)


def ties(world, core=(), feed=()):
    return joined(world, core, feed).history.cup_fixtures


def test_three_sources_spellings_and_hosts_make_one_match(world):
    tie = Tie("champions-league", SPURS, "Bodø/Glimt", on(9, 30), (2, 2))
    path = path_of(world.mirror, openfootball.address(2026, COMPETITIONS["champions-league"]))
    path.parent.mkdir(parents=True)
    lines = "» League\n Wed Sep/30\n 21.00 FK Bodø/Glimt (NOR) v Tottenham Hotspur FC (ENG) 2-2\n"
    path.write_text(lines, "utf-8")
    (one,) = ties(world, [tie], [replace(tie, home="Glimt of Bodo", away="Tottenham Hotspur")])
    assert (one.id, one.feed_id) == ("champions-league 2026 Bodø/Glimt v Tottenham", "900")
    assert (one.billing, one.gameweek) == ("Champions League league phase", None)
    assert (one.score_after_90, one.tie.decider) == ((2, 2), Decider.NOTHING)


def test_legs_are_told_apart_and_from_the_league_phase(world):
    earlier = replace(FIRST, kickoff=on(9, 30), gameweek=2, id=903, score=(0, 0))
    phase, first, second = ties(world, [earlier, SECOND, FIRST])
    assert len({phase.id, first.id, second.id}) == 3
    assert first.billing == "Champions League round of 16, first leg"
    assert (second.tie.leg, second.tie.first_leg, second.tie.head_start) == (2, (1, 2), -1)
    assert (first.tie_winner, first.aggregate, second.aggregate) == (None, None, None)
    (alone,) = ties(world, [earlier, replace(SECOND, score=(1, 0))])[1:]
    assert alone.id == second.id
    assert (alone.aggregate, alone.tie_winner, alone.score_after_90) == (None, None, None)


def test_an_undecided_tie_gives_way_to_the_decided_one(world):
    waiting = replace(AUTUMN, home="Plymouth Argyle/Exeter City")
    (tie,) = ties(world, [waiting], [replace(AUTUMN, home="TBC")])
    assert (tie.home, tie.candidates) == ("Plymouth or Exeter", ("Plymouth", "Exeter"))
    (tie,) = ties(world, [waiting], [replace(AUTUMN, home="Exeter City", kickoff=on(9, 29))])
    assert (tie.home, tie.candidates, tie.kickoff) == ("Exeter", None, on(9, 29))


def test_extra_time_and_penalties_are_never_guessed(world):
    def final(number, opponent, score, **feed):
        kickoff = on(1, 9) + timedelta(days=number)
        return Tie("fa-cup", SPURS, opponent, kickoff, score, id=number, feed=feed)

    listed = [
        final(1, "Barnet", (2, 1), resultType="NormalResult"),
        final(2, "Barrow", (1, 0), resultType="AfterExtraTime"),
        final(3, "Bolton", (3, 1), resultType="AfterExtraTime"),
        final(4, "Bradford", (1, 1), resultType="PenaltyShootout"),
        final(5, "Bromley", (2, 1), resultType="Novel"),
        final(6, "Burton", (5, 4), resultType="PenaltyShootout"),
    ]
    found = joined(world, feed=listed)
    assert [
        (each.score, each.score_after_90, each.tie_winner) for each in found.history.cup_fixtures
    ] == [
        ((2, 1), (2, 1), "Tottenham"),
        ((1, 0), (0, 0), "Tottenham"),
        ((3, 1), None, "Tottenham"),
        ((1, 1), None, None),
        ((2, 1), None, "Tottenham"),
        (None, None, None),
    ]
    assert found.history.cup_fixtures[3].ending == TieEnding(True, True)
    assert ["Burton" in each for each in found.set_aside] == [True]


def test_players_minutes_show_extra_time_and_the_starters(world):
    second = replace(SECOND, score=(2, 0), sides=[GAME.home], minutes=120)
    history = joined(world, [FIRST, second]).history
    played = history.cup_fixtures[1]
    assert (played.aggregate, played.tie_winner) == ((3, 2), "Tottenham")
    assert played.score_after_90 == (1, 0)
    (part,) = history.cup_ties
    assert (part.club, set(part.starters)) == ("Tottenham", set(xi_of(GAME.home)))


def test_a_bad_row_costs_that_row_until_it_is_mended(world):
    sound = ties(world, [AUTUMN], [FIRST, SECOND])
    wrong = [
        replace(FIRST, feed={"kickoff": "soon"}),
        replace(SECOND, kickoff=on(3, 26), score=(9, 0)),
        Tie("fa-cup", "Barnet", "Barrow", on(1, 9), id=7),  # No business of ours.
    ]
    found = joined(world, [AUTUMN, replace(AUTUMN, home=SPURS, id=8)], wrong)
    assert [(each.away, each.status) for each in found.history.cup_fixtures] == [
        ("Tottenham", MatchStatus.SCHEDULED),
        ("Bayern Munich", MatchStatus.SCHEDULED),
    ]
    assert len(found.set_aside) == 3
    mended = joined(world, [AUTUMN], [FIRST, SECOND])
    assert (mended.history.cup_fixtures, mended.set_aside) == (sound, [])


def test_any_value_in_a_cup_answer_leaves_the_league_alone(world):
    league, chance = joined(world).history.fixtures, random.Random(0)
    values = [None, "", "TBC", -1, 3.5, 10**30, [], [1], {}, {"name": 4}, "@everyone `x`", True]
    keys = ["round", "resultType", "clock", "period", "kickoff", "homeTeam", "awayTeam"]
    keys += ["matchWeek", "season", "matchId"]
    listed = [
        Tie(cup, SPURS, "Barnet", on(chance.randint(1, 12), 9), (1, 1), id=1000 + at, feed={k: v})
        for at, (k, v) in enumerate((key, value) for key in keys for value in values)
        for cup in [chance.choice(["fa-cup", "league-cup", "europa-league"])]
    ]
    history = joined(world, feed=listed).history
    assert history.fixtures == league
    assert len({each.id for each in history.cup_fixtures}) == len(history.cup_fixtures) > 0


def test_a_failing_cup_is_a_warning_that_keeps_its_ties_and_heals(world):
    sound = ties(world, feed=[AUTUMN])

    def fail_cups(handler, content):
        handler.answer(*((200, content) if "competition=8&" in handler.path else (503,)))

    patience = RetryPolicy(attempts=1)
    with (
        MirrorServer(world.mirror) as server,
        Fetcher(server.url, False, patience=patience, sleep=lambda _: None) as fetcher,
    ):
        server.fail("/v2/matches", fail_cups)
        assert not sync(world.warehouse, fetcher, NOW, live_since=2026).failures
        assert sum(request.path.endswith("/v2/matches") for request in server.requests) == 3
        assert not poll_feed(world.warehouse, fetcher, NOW, sound).error
    found = join_stored(world.warehouse.parent)
    assert found.history.cup_fixtures == sound
    assert "503 Service Unavailable, for the League Cup." in " ".join(found.set_aside)
    assert joined(world, feed=[AUTUMN]).set_aside == []


def test_a_poll_asks_only_for_the_awaited_ties_xis(world):
    tie = Tie("fa-cup", SPURS, GAME.away.club, NOW + timedelta(hours=1), feed={"round": "6th"})
    (waiting,) = ties(world, feed=[tie])
    write_feed_ties(world.mirror, 2026, [replace(tie, sides=GAME.sides)])
    with Fetcher(str(world.mirror), offline=True) as fetcher:
        assert poll_feed(world.warehouse, fetcher, NOW, [waiting]).requests == 1
    (announced,) = join_stored(world.warehouse.parent).history.cup_fixtures
    assert announced.status is MatchStatus.ANNOUNCED
    assert announced.home_sheet.starters == xi_of(GAME.home)


def test_the_recorded_league_list_gives_no_ties(world, samples):
    page = json.loads((samples / "premier-league-api/match.pre-matchday.json").read_bytes())
    listed = page | {"homeTeam": {"name": SPURS.name}, "awayTeam": {"name": EVERTON.name}}
    path = path_of(world.mirror, premier_league.list_address(2026))
    path.write_text(json.dumps({"pagination": {}, "data": [listed]}))
    assert world.history().cup_fixtures == ()


def test_real_ties_are_whole_and_hosted_where_openfootball_has_them(real_history, mirror):
    season = [each for each in real_history.cup_fixtures if each.season == 2025]
    assert len({each.id for each in season}) == len(season) == 141  # Four rows are repeats.
    assert all(each.score and each.candidates is None for each in season)
    cup = COMPETITIONS["champions-league"]
    with path_of(mirror, openfootball.address(2025, cup)).open("rb") as file:
        rows = openfootball.read_results(SourceFile(file), 2025, cup, CupStage.MAIN)
    european = {
        ((each.home, each.away), each.score) for each in season if each.competition == cup.key
    }
    assert len(european) > 60 and european <= {(row.clubs, row.score) for row in rows}
