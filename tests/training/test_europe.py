"""From other leagues' files to what is served."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from inference.football.standings import standings
from tests.support import server as faults
from tests.support.europe import AUTUMN, result, write_cup, write_fixtures, write_league
from tests.support.server import MirrorServer
from training.europe import NoEuropeanHistoryError, fit_europe
from training.fetch import Fetcher, RetryPolicy
from training.sources import other_leagues
from training.warehouse.joining.europe import european_seasons
from training.warehouse.store import open_warehouse
from training.warehouse.sync import sync, sync_european_history

DERBY = result("Ath Madrid", "Real Madrid", score="2,1")
ROUND = [DERBY, result("Betis", "Barcelona"), result("Celta", "Getafe")]
PAIRS = [("Betis", "Barcelona"), ("Celta", "Getafe"), ("Sevilla", "Valencia")]


def joined(tmp_path):
    with Fetcher(str(tmp_path), offline=True) as fetcher:
        sync_european_history(tmp_path / "warehouse.db", fetcher, AUTUMN)
    notes = []
    with open_warehouse(tmp_path / "warehouse.db") as warehouse:
        (season,) = european_seasons(warehouse, 0, notes)
    return season, notes


def test_results_and_fixtures_reach_the_predictor_and_corrections_follow(folder):
    folder.leave_the_starter().move_to(AUTUMN).update()
    before = folder.predictor().predict("Getafe", "Barcelona", "home").outcome
    rout = result("Getafe", "Barcelona", "19/09/2026", "5,0", "2.2,3.4,3.3")
    write_league(folder.mirror, "la-liga", DERBY, rout)
    write_fixtures(
        folder.mirror,
        "SP1,03/10/2026,15:15,Barcelona,Sevilla",
        "SP1,12/09/2026,20:00,Ath Madrid,Real Madrid",
        "EC,03/10/2026,15:00,Barrow,Woking",
    )
    assert not folder.update().problems
    predictor = folder.predictor()
    league = predictor.league("la-liga")
    table = standings(league.clubs, league.fixtures, league=league.competition)
    assert [(row.club, row.points) for row in table[:2]] == [("Getafe", 3), ("Atlético Madrid", 3)]
    assert (len(league.clubs), len(league.fixtures), league.is_complete) == (5, 3, False)
    assert league.results_until.day == 19
    coming = predictor.predict("Sevilla", "Barcelona", now=AUTUMN)
    assert (coming.venue, coming.fixture.kickoff) == (
        "away",
        datetime(2026, 10, 3, 14, 15, tzinfo=UTC),
    )
    assert predictor.predict("Getafe", "Barcelona", "home").outcome.win > before.win + 0.05
    assert all(fixture.competition == "premier-league" for fixture in predictor.fixtures)

    write_league(folder.mirror, "la-liga", DERBY)
    folder.update()
    assert "Getafe" not in folder.predictor().league("la-liga").clubs
    assert folder.predictor().predict("Getafe", "Barcelona", "home").outcome == pytest.approx(
        before, abs=0.02
    )


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (result("Betis", "Betis", "19/09/2026"), "a club cannot play itself"),
        (result("Betis", "Celta", "19/12/2026"), "dated in the future"),
        (result("Ath Madrid", "Real Madrid", "19/09/2026"), "another result for that match"),
    ],
)
def test_a_bad_row_costs_that_row(tmp_path, row, reason):
    write_league(tmp_path, "la-liga", *ROUND, row, DERBY)
    season, (note,) = joined(tmp_path)
    assert len(season.results) == len(season.leagues[0].fixtures) == 3
    assert reason in note and "SP1.csv" in note


def test_a_slip_of_spelling_adds_no_club_to_a_full_league(tmp_path):
    clubs = [f"Verein {letter}" for letter in "abcdefghijklmnopqr"]
    pairs = zip(clubs, [*clubs[1:], clubs[0]], strict=True)
    slip = result("Vreein a", "Verein c", "20/09/2026")
    write_league(tmp_path, "bundesliga", *(result(*pair) for pair in pairs), slip)
    season, (note,) = joined(tmp_path)
    assert season.leagues[0].is_complete and "Vreein a is not in the Bundesliga" in note


@pytest.mark.parametrize(
    ("league", "opener", "slip"),
    [
        ("la-liga", ("Alaves", "Getafe"), "Alavez"),
        ("la-liga", ("Ath Madrid", "Malaga"), "Ath Madird"),
        ("serie-b", ("Bari", "Palermo"), "Bori"),
        ("bundesliga", ("Bayern Munich", "Mainz"), "Bayren Munchen"),
        ("league-one", ("Bristol Rvs", "Wigan"), "Bristl Rovers"),
    ],
)
def test_a_slip_in_the_first_round_is_named_until_it_is_mended(tmp_path, league, opener, slip):
    others = result("Aldous", "Brimble"), result("Cobbold", "Dimmock")
    write_league(tmp_path, league, result(slip, opener[1]), *others)
    season, (note,) = joined(tmp_path)
    assert [match.home.club for match in season.results] == ["Aldous", "Cobbold"]
    named = {
        "la-liga": "La Liga",
        "serie-b": "Serie B",
        "bundesliga": "the Bundesliga",
        "league-one": "League One",
    }
    assert f"{slip.removesuffix(' Rovers')} is not in {named[league]}." in note
    write_league(tmp_path, league, result(*opener), *others)
    season, notes = joined(tmp_path)
    assert (len(season.results), notes) == (3, [])


def test_a_new_club_may_have_a_name_like_that_of_one_in_a_higher_league(tmp_path):
    write_league(tmp_path, "league-one", result("Bolton", "Wigan"))
    write_league(tmp_path, "league-two", result("Molton", "Crewe"))
    season, notes = joined(tmp_path)
    assert (len(season.results), notes) == (2, [])


@pytest.mark.parametrize(("played", "kept"), [(4, 0), (5, 5)])
def test_a_new_club_with_a_suspect_name_is_believed_after_five_matches(tmp_path, played, kept):
    rivals = ["Betis", "Celta", "Getafe", "Sevilla", "Valencia"][:played]
    write_league(tmp_path, "la-liga", *(result("Alavez", rival) for rival in rivals))
    season, notes = joined(tmp_path)
    assert (len(season.results), len(notes)) == (kept, played - kept)


def test_a_club_of_a_higher_league_joins_no_lower_one(tmp_path):
    write_league(tmp_path, "la-liga", *ROUND)
    write_league(tmp_path, "segunda-division", result("Cadiz", "Celta"), result("Eibar", "Burgos"))
    season, (note,) = joined(tmp_path)
    assert len(season.results) == 4 and "Celta Vigo is not in the Segunda División" in note


def test_clubs_may_meet_again_where_the_league_splits(tmp_path):
    meetings = (result("Celtic", "Hearts", day) for day in ("12/09/2026", "26/09/2026"))
    write_league(tmp_path, "scottish-premiership", *meetings)
    season, notes = joined(tmp_path)
    assert (len(season.results), season.leagues, notes) == (2, [], [])


def test_a_cup_result_from_the_future_is_set_aside(tmp_path):
    tie = "Celtic (SCO) v Ajax (NED) 1-0"
    write_cup(tmp_path, "champions-league", "Tue Sep/15", tie, tie, "Tue Dec/8", tie)
    season, (note,) = joined(tmp_path)
    assert len(season.results) == 1 and "dated in the future" in note


def test_one_division_fails_alone_and_no_history_is_asked_for(folder, unpaced):
    folder.move_to(AUTUMN)
    write_league(folder.mirror, "la-liga", *ROUND)
    write_league(folder.mirror, "serie-a", result("Inter", "Milan"))
    write_league(folder.mirror, "serie-b", result("Bari", "Palermo"))
    path = folder.mirror / "warehouse.db"
    with (
        MirrorServer(folder.mirror) as server,
        Fetcher(server.url, False, patience=RetryPolicy(attempts=1)) as fetcher,
    ):
        server.fail("SP1.csv", faults.status(500))
        (failure,) = sync(path, fetcher, AUTUMN, live_since=2026).failures
        assert failure.name == other_leagues.NAME and "SP1.csv" in failure.error
        with open_warehouse(path) as warehouse:
            (season,) = european_seasons(warehouse, 0, [])
        assert "serie-a" in [league.key for league in season.leagues]
        assert not any(
            "/2526/" in each.path or "/2025-26/" in each.path for each in server.requests
        )
        server.mend()
        later = sync(path, fetcher, AUTUMN + timedelta(hours=3), live_since=2026)
    assert not later.failures
    assert [source.requests for source in later.sources[-2:]] == [2, 0]  # La Liga and Serie A.


def test_a_refit_refuses_a_warehouse_without_the_history(tmp_path):
    write_league(tmp_path, "la-liga", *ROUND)
    joined(tmp_path)
    with pytest.raises(NoEuropeanHistoryError, match="history"):
        fit_europe(tmp_path / "warehouse.db", 2026)


def mangled(rows, rng):
    """One row reversed, renamed, moved, dropped, doubled or made absurd."""
    rows, at = list(rows), rng.randrange(len(rows))
    home, away = next(pair for pair in PAIRS if pair[0] in rows[at])
    wrong = rng.choice(
        [
            [rows[at].replace(home, "?").replace(away, home).replace("?", away)],
            [rows[at].replace(home, home[::-1])],
            [rows[at].replace("12/09", "09/12").replace("03/10", "10/03")],
            [],
            [rows[at], rows[at].replace("12/09", "13/09").replace("03/10", "04/10")],
            [rows[at].replace("1,0", "29,0").replace("1-0", "29-0").replace("2.7", "1.01")],
        ]
    )
    return rows[:at] + wrong + rows[at + 1 :]


def test_a_wrong_sync_and_then_a_right_one_leave_no_trace(folder):
    rows = (
        [result(*pair) for pair in PAIRS],
        [f"SP1,03/10/2026,15:15,{away},{home}" for home, away in PAIRS],
        [f"{home} (ESP) v {away} (ESP) 1-0" for home, away in PAIRS],
    )

    def served(results, fixtures, ties):
        write_league(folder.mirror, "la-liga", *results)
        write_fixtures(folder.mirror, *fixtures)
        write_cup(folder.mirror, "europa-league", "Thu Sep/17", *ties)
        folder.update(thorough=True)
        predictor = folder.predictor()
        return predictor.leagues, predictor.state.europe

    folder.leave_the_starter().move_to(AUTUMN)
    right, rng = served(*rows), random.Random(0)
    misled = 0
    for _ in range(4):
        misled += served(*(mangled(each, rng) for each in rows)) != right
        assert served(*rows) == right
    assert misled  # Some slips cannot be told from the truth.
