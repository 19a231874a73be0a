"""What is believed while a source is wrong, or late."""

import json
from datetime import UTC, datetime

import pytest

from tests.support.layouts import edit_csv, match_id, path_of
from tests.support.league import League
from tests.support.world import HOUR, World, fixture_for, match_for
from training.history import join_stored
from training.sources import football_data, fpl_core, premier_league

LEAGUE = League(seasons=[2026], size=4)
GAMES = LEAGUE.top_flight(2026)
FIRST, LAST_PLAYED, NEXT = GAMES[0], GAMES[3], GAMES[4]
NOW = LAST_PLAYED.kickoff + 5 * HOUR
DAY = 24 * HOUR
REPLAY = datetime(2027, 2, 2, 20, tzinfo=UTC)


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, LEAGUE, NOW, feed=True)


@pytest.fixture
def feedless(tmp_path):
    return World(tmp_path, LEAGUE, NOW)


def results_file(world):
    return path_of(world.mirror, football_data.address(2026))


def edit_result(world, index=0, **cells):
    edit_csv(results_file(world), lambda rows: rows[index].update(cells))


def joined(world):
    assert not world.sync().failures
    return join_stored(world.warehouse.parent)


def outline(history):
    """Each fixture and result, without the figures that a set-aside row takes with it."""
    results = [(m.kickoff, m.home.club, m.away.club, m.home.goals) for m in history.matches]
    return [(each.id, each.status, each.kickoff, each.score) for each in history.fixtures], results


HOME, AWAY = FIRST.home.club.name, FIRST.away.club.name


@pytest.mark.parametrize("feed", [True, False])
@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"HomeTeam": AWAY, "AwayTeam": HOME}, f"that day’s match was {HOME} v {AWAY}"),
        ({"AwayTeam": "Everton"}, f"that day’s match was {HOME} v {AWAY}"),
        ({"HomeTeam": "Man Untied"}, "Man Untied is not in the Premier League"),
        ({"HomeTeam": "Liverpool"}, "Liverpool is not in the Premier League"),
        ({"AwayTeam": HOME}, "a club cannot play itself"),
        ({"Date": "09/12/2026"}, "its result is dated in the future"),
        ({"Date": "22/08/2016"}, "'22/08/2016' under Date on line 2"),
        ({"FTAG": ""}, "'' under FTAG on line 2"),
    ],
)
def test_a_wrong_result_is_named_and_changes_no_match(tmp_path, feed, cells, reason):
    world = World(tmp_path, LEAGUE, NOW, feed)
    right = world.history()
    edit_result(world, **cells)
    for _ in range(2):
        found = joined(world)
        (note,) = found.set_aside
        assert "2627/E0.csv" in note and reason in note
        assert outline(found.history) == outline(right)
    assert sum(match.closing is None for match in found.history.matches) == 1


@pytest.mark.parametrize("cells", [{"Date": "02/08/2026"}, {"FTHG": 9}])
def test_two_sources_outvote_the_third(world, cells):
    right = world.history()
    edit_result(world, **cells)
    assert outline(world.history()) == outline(right)


def test_a_club_cannot_be_in_two_leagues_or_join_one_by_a_slip(world):
    world.move_to(datetime(2027, 6, 1, tzinfo=UTC))
    path = path_of(world.mirror, football_data.address(2026, football_data.LEAGUES[1]))
    edit_csv(path, lambda rows: (rows[0].update(HomeTeam=HOME), rows[5].update(HomeTeam="Woves")))
    first, second = joined(world).set_aside
    assert f"{HOME} is not in the Championship" in first
    assert "Woves is not in the Championship" in second


@pytest.mark.parametrize("slip", ["Sheff Untied", "Man Untied", "Notts Forest"])
def test_a_slip_in_the_championship_s_first_round_is_named_once_and_leaves_no_trace(tmp_path, slip):
    world = World(tmp_path, LEAGUE, FIRST.kickoff + 3 * DAY)
    right = joined(world)
    path = path_of(world.mirror, football_data.address(2026, football_data.LEAGUES[1]))
    sound = path.read_bytes()
    edit_csv(path, lambda rows: rows[0].update(HomeTeam=slip))
    found = joined(world)
    (note,) = found.set_aside
    assert f"{slip} is not in the Championship" in note
    assert len(found.history.matches) == len(right.history.matches) - 1
    assert slip not in found.europe[0].leagues[0].clubs
    path.write_bytes(sound)
    mended = joined(world)
    assert (mended.history, mended.europe, mended.set_aside) == (right.history, right.europe, [])


@pytest.mark.parametrize("name", ["Notts Forest", "Everton"])
@pytest.mark.parametrize("now", [NOW, datetime(2026, 8, 1, tzinfo=UTC)])
def test_a_slip_in_the_list_of_clubs_renames_nobody(tmp_path, name, now):
    world = World(tmp_path, LEAGUE, now)
    right = world.history()
    teams = path_of(world.mirror, fpl_core.address(2026, "teams"))
    edit_csv(teams, lambda rows: rows[0].update(name=name))
    found = joined(world)
    assert found.history == right
    assert f"teams.csv lists {name}" in found.set_aside[0]


@pytest.mark.parametrize("game", [FIRST, NEXT])
def test_a_misspelt_or_reversed_row_in_the_feed_changes_no_match(world, game):
    right = outline(world.history())
    home, away = ({"name": side.club.name, "score": side.goals} for side in game.sides)
    world.edit_feed(game, homeTeam=home | {"name": "Man Untied"})
    found = joined(world)
    assert outline(found.history) == right
    assert "Man Untied is not in the Premier League" in found.set_aside[0]
    world.edit_feed(game, homeTeam=away, awayTeam=home)
    assert outline(world.history()) == right


def test_a_bad_match_in_the_feed_costs_no_other(world):
    world.edit_feed(FIRST, kickoff="soon")
    world.edit_feed(NEXT, period="Postponed")
    found = joined(world)
    assert "kickoff" in found.set_aside[0]
    assert fixture_for(found.history, NEXT).status == "postponed"


def test_a_rearranged_match_is_scheduled(world):
    world.edit_feed(NEXT, resultType="Postponed", kickoff="2027-02-02 20:00:00")
    fixture = fixture_for(world.history(), NEXT)
    assert (fixture.status, fixture.kickoff) == ("scheduled", REPLAY)


def test_the_recorded_rearrangement_is_scheduled_for_22_april(samples, tmp_path):
    name = "premier-league-api/season-2025-history/20260421T2334Z_4c146f1.json"
    weeks = json.loads((samples / name).read_bytes())["matchweeks"]
    page = {"pagination": {}, "data": [match for week in weeks for match in week["data"]["data"]]}
    world = World(tmp_path, LEAGUE, datetime(2026, 4, 21, 23, 34, tzinfo=UTC))
    path = path_of(world.mirror, premier_league.list_address(2025))
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(page))
    world.sync(live_since=2025)
    found = join_stored(tmp_path)
    fixtures = {(each.home, each.away): each for each in found.history.fixtures}
    assert (len(fixtures), found.set_aside) == (380, [])
    assert fixtures["Bournemouth", "Leeds"].kickoff == datetime(2026, 4, 22, 19, tzinfo=UTC)
    assert [pair for pair in fixtures if fixtures[pair].is_off] == [
        ("Manchester City", "Crystal Palace")
    ]


def test_an_undated_copy_comes_and_goes_and_the_match_keeps_its_date(feedless):
    right = feedless.history()
    copy = {"match_id": match_id(NEXT), "kickoff_time": ""}
    copy |= {"home_team": NEXT.home.club.code, "away_team": NEXT.away.club.code}
    feedless.edit(5, "matches", lambda rows: rows.append(rows[0] | copy))
    assert feedless.history() == right
    feedless.edit(5, "matches", list.pop)
    assert feedless.history() == right


def test_absence_is_not_postponement(world):
    world.history()
    world.edit_feed(NEXT, season="2000")
    assert fixture_for(world.history(), NEXT).kickoff == NEXT.kickoff
    world.edit(3, "matches", lambda rows: rows.pop(0))
    fixtures = world.history().fixtures
    assert len(fixtures) == len(GAMES) - 1 and not any(each.is_off for each in fixtures)


@pytest.mark.parametrize("gameweeks", [[3], [3, 4, 5, 6]])
@pytest.mark.parametrize("feed", [True, False])
def test_blank_kickoffs_call_nothing_off(tmp_path, feed, gameweeks):
    world = World(tmp_path, LEAGUE, NOW, feed)
    for gameweek in gameweeks:
        world.edit(gameweek, "matches", lambda rows: [row.update(kickoff_time="") for row in rows])
    history = world.history()
    assert not any(fixture.is_off for fixture in history.fixtures)
    assert fixture_for(history, NEXT).kickoff == (NEXT.kickoff if feed else None)


def test_a_blank_score_costs_one_result(feedless):
    results_file(feedless).unlink()
    feedless.edit(1, "matches", lambda rows: rows[0].update(away_score=""))
    found = joined(feedless)
    (note,) = found.set_aside
    assert "GW1/matches.csv has '' under away_score on line 2" in note
    assert [match_for(found.history, game) is None for game in GAMES[:2]] == [True, False]
    assert fixture_for(found.history, FIRST).kickoff == FIRST.kickoff


def test_an_abandoned_match_has_no_result_until_it_is_replayed(world):
    edit_csv(results_file(world), list.pop)
    world.edit_feed(LAST_PLAYED, period="FullTime", resultType="Abandoned")
    history = world.history()
    assert fixture_for(history, LAST_PLAYED).status == "abandoned"
    assert match_for(history, LAST_PLAYED) is None
    world.edit_feed(LAST_PLAYED, period="PreMatch", kickoff="2027-02-02 20:00:00")
    fixture = fixture_for(world.history(), LAST_PLAYED)
    assert (fixture.status, fixture.kickoff, fixture.home_sheet) == ("scheduled", REPLAY, None)
    world.now = REPLAY + 2 * HOUR
    winners = {"name": LAST_PLAYED.home.club.name, "score": 9}
    world.edit_feed(LAST_PLAYED, period="FullTime", resultType="NormalResult", homeTeam=winners)
    match = match_for(world.history(), LAST_PLAYED)
    assert (match.kickoff, match.home.goals, match.home.possession) == (REPLAY, 9, None)


def test_a_match_is_not_over_while_the_feed_has_it_in_play(world):
    world.move_to(NEXT.kickoff + 1.6 * HOUR)
    assert fixture_for(world.history(), NEXT).status == "in play"
    world.edit(3, "matches", lambda rows: rows[0].update(finished=True))
    assert fixture_for(world.history(), NEXT).status == "in play"


def test_an_early_score_is_corrected(feedless):
    results_file(feedless).unlink()
    for score in ((0, 1), (1, 2)):
        cells = dict(zip(("home_score", "away_score"), score, strict=True))
        feedless.edit(1, "matches", lambda rows, cells=cells: rows[0].update(cells))
        assert fixture_for(feedless.history(), FIRST).score == score


@pytest.mark.parametrize("odds", [(1000, 1000, 1.0), (140, 140, 1.001), (60, 20, 1.02)])
def test_absurd_closing_odds_are_named_and_not_used(world, odds):
    edit_result(world, **dict(zip(("AvgCH", "AvgCD", "AvgCA"), odds, strict=True)))
    found = joined(world)
    match = match_for(found.history, FIRST)
    assert (match.closing, match.home.goals) == (None, FIRST.home.goals)
    assert "on line 2" in found.set_aside[0]


@pytest.mark.parametrize(("xg", "named"), [(29, 2), (9, 1)])
def test_an_absurd_xg_gives_way_to_the_players_total(world, xg, named):
    world.edit(1, "matches", lambda rows: rows[0].update(home_expected_goals_xg=xg))
    world.edit(1, "playermatchstats", lambda rows: rows[0].update(xg=29))
    found = joined(world)
    side = match_for(found.history, FIRST).home
    assert side.xg == pytest.approx(FIRST.home.total("xg"), abs=0.03)
    assert (side.possession, len(found.set_aside)) == (FIRST.home.possession, named)


@pytest.mark.parametrize(
    ("host", "source"),
    [
        ("raw.githubusercontent.com", "FPL-Core-Insights"),
        ("www.football-data.co.uk", "football-data.co.uk"),
        ("sdp-prem-prod.premier-league-prod.pulselive.com", "Premier League feed"),
    ],
)
def test_a_source_that_has_quietly_stopped_is_noticed(world, host, source):
    frozen = {
        path: path.read_bytes() for path in (world.mirror / host).rglob("*") if path.is_file()
    }

    def after(days):
        world.move_to(NEXT.kickoff + days * DAY)
        for path in {path for path in (world.mirror / host).rglob("*") if path.is_file()} - {
            *frozen
        }:
            path.unlink()
        for path, content in frozen.items():
            path.write_bytes(content)
        return joined(world)

    assert after(-1).stalled == after(0.5).stalled == {}
    found = after(60)
    assert found.stalled == {source: NEXT.kickoff}
    if source == fpl_core.NAME:
        assert found.history.squad_lists[-1].confirmed_at.date() == NEXT.kickoff.date()
    world.move_to(world.now)
    assert joined(world).stalled == {}


@pytest.mark.parametrize(("points", "lost"), [(-1, {"Everton": 8}), (7, None), (9, None)])
def test_a_deduction_is_what_the_standings_lack(world, points, lost):
    entries = [
        {"team": {"name": club}, "overall": {"won": 2, "drawn": 1, "points": total}}
        for club, total in (("Arsenal", 7), ("Everton", points), ("Man Untied", 1))
    ]
    path = path_of(world.mirror, f"{premier_league.BASE}/v5/competitions/8/seasons/2026/standings")
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"tables": [{"entries": entries}]}))
    found = joined(world)
    assert found.history.deductions.get(2026) == lost
    assert bool(found.set_aside) == (points == 9)


def test_without_standings_a_deduction_comes_from_the_competitions_data(invented_history):
    assert invented_history.deductions == {2023: {"Everton": 8, "Nottingham Forest": 4}}
