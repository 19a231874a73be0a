"""Files read alike in every form that a source has used, and mangled ones are refused."""

import io
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.football.competitions import PREMIER_LEAGUE
from tests.support.layouts import as_archive, lineups_address, path_of
from tests.support.league import League
from training.fetch import Fetcher, SourceError
from training.sources import (
    fbref_logs,
    fbref_players,
    football_data,
    fpl_core,
    fpl_files,
    id_map,
    premier_league,
    understat,
)
from training.sources.reading import SourceFile
from training.sources.tables import Visit
from training.warehouse.store import create_warehouse, open_warehouse

RESULTS = (
    "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,HS,AS,HST,AST,AvgH,AvgD,AvgA,"
    "Avg>2.5,Avg<2.5,AvgCH,AvgCD,AvgCA,AvgC>2.5,AvgC<2.5\n"
    "E0,05/09/2026,17:30,Spurs,Nott’m Forest,2,1,12,9,5,3,1.9,3.8,3.8,,,,,,,\n"
    "E0,19/12/2026,15:00,Wolves,Man City,0,0,7,15,2,4,5.5,4.2,1.55,,,,,,,\n"
)
LEAGUE = League(seasons=range(2022, 2026), size=4)
weekly = partial(fpl_core.league_address, 2025, 2)
READERS = {
    football_data.address(2025): partial(
        football_data.read_results, season=2025, league=PREMIER_LEAGUE
    ),
    fpl_core.address(2025, "teams"): partial(fpl_files.read_clubs, season=2025),
    weekly("players"): partial(fpl_files.read_players, season=2025, gameweek=2),
    weekly("playerstats"): partial(fpl_files.read_team_news, season=2025, gameweek=2),
    weekly("matches"): partial(fpl_files.read_matches, season=2025),
    weekly("playermatchstats"): partial(fpl_files.read_performances, season=2025, league=True),
    weekly("lineups"): partial(fpl_files.read_selections, season=2025),
    id_map.ADDRESS: id_map.read_player_ids,
    fbref_logs.ADDRESSES[0]: fbref_logs.read_logs,
    fbref_players.ADDRESS: fbref_players.read_season_totals,
    understat.ADDRESS: understat.read_appearances,
    premier_league.list_address(2025): partial(
        premier_league.read_matches, Fetcher(None, offline=True), 2025
    ),
    lineups_address(LEAGUE.top_flight(2025)[0]): partial(
        premier_league.read_sheets, season=2025, match_id="1"
    ),
}
ODD = [b"", b",", b"\n", b'"', b"\0", b"\xff", b"-", b"nan", b"inf", b"1e400", b"9" * 30, b"null"]
EDITS = st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(ODD) | st.binary(max_size=4))


def file_of(content):
    return SourceFile(io.BytesIO(content.encode() if isinstance(content, str) else content))


def results(content):
    return football_data.read_results(file_of(content), 2026, PREMIER_LEAGUE)


def test_times_are_british_and_the_margin_is_removed():
    summer, winter = results(RESULTS)
    assert summer.kickoff == datetime(2026, 9, 5, 16, 30, tzinfo=UTC)
    assert winter.kickoff == datetime(2026, 12, 19, 15, tzinfo=UTC)
    assert summer.pre_match.outcome == pytest.approx((0.5, 0.25, 0.25))
    assert summer.away == "Nottingham Forest"


@pytest.mark.parametrize(
    "saved",
    [
        RESULTS.encode("utf-8-sig"),
        RESULTS.replace("\n", "\r\n") + ",,,,\r\n\r\n",
        RESULTS.replace("/2026", "/26"),
        RESULTS.encode().replace(b",,\n", b",,,8\xa0\n"),
    ],
)
def test_every_form_in_the_archive_reads_alike(saved):
    assert results(saved) == results(RESULTS)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (RESULTS.replace("2026", "2016"), "not a day in 2026-27"),
        (RESULTS.replace("FTAG", "AG"), "no column named FTAG"),
        (RESULTS[:-20], "cut short on line 3"),
        ("", "is empty"),
    ],
)
def test_a_bad_file_says_where(saved, cause):
    with pytest.raises(SourceError, match=cause):
        results(saved)


@pytest.mark.parametrize(
    ("saved", "kept", "fault"),
    [
        (RESULTS.replace("19/12", "12/19"), 1, "'12/19/2026' under Date on line 3"),
        (RESULTS.replace(",2,1,", ",two,1,"), 1, "'two' under FTHG on line 2"),
        (RESULTS.replace(",12,9,", ",1.5,9,"), 2, "'1.5' under HS on line 2"),
    ],
)
def test_a_bad_row_or_cell_costs_only_itself(saved, kept, fault):
    file = file_of(saved)
    assert len(football_data.read_results(file, 2026, PREMIER_LEAGUE)) == kept
    assert len(file.faults) == 1 and fault in file.faults[0]


def test_another_divisions_rows_are_not_ours():
    assert results(RESULTS.replace("E0,", "EC,")) == []


@pytest.mark.parametrize("name", ["../x.csv", "/x.csv", "a/../../x.csv", "C:\\x.csv", "..\\x.csv"])
def test_an_archive_with_a_path_that_escapes_is_refused(name, tmp_path):
    with pytest.raises(SourceError, match="path that escapes"):
        list(understat.read_appearances(file_of(as_archive({name: b"x"}))))
    assert not list(tmp_path.parent.glob("x.csv"))


def test_an_archive_member_that_unpacks_to_far_too_much_is_refused():
    archive = as_archive({"a/data/ENG/misc/22.csv": bytes(17_000_000)})
    with pytest.raises(SourceError, match="far too large"):
        list(fbref_players.read_season_totals(file_of(archive)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = LEAGUE.write(tmp_path_factory.mktemp("readers"))
    create_warehouse(folder / "warehouse.db")
    return folder


@pytest.mark.parametrize("lost_bytes", [4, 500])
def test_an_archive_cut_short_is_refused(folder, lost_bytes):
    content = path_of(folder, understat.ADDRESS).read_bytes()[:-lost_bytes]
    with pytest.raises(SourceError, match="cut short"):
        list(understat.read_appearances(file_of(content)))


@pytest.mark.parametrize("url", READERS, ids=lambda url: url[-24:])
@given(edits=st.lists(EDITS, min_size=1, max_size=3))
def test_a_mangled_file_is_refused_or_stored_whole(folder, url, edits):
    content = bytearray(path_of(folder, url).read_bytes())
    for place, length, replacement in edits:
        start = int(place * len(content))
        content[start : start + length] = replacement
    with suppress(SourceError), open_warehouse(folder / "warehouse.db") as warehouse:
        rows = list(READERS[url](file_of(content)))
        warehouse.replace(Visit("a file", "a source", 2025, datetime.now(UTC)), rows)
        kinds = dict.fromkeys(map(type, rows))
        assert sum(len(warehouse.rows(kind)) for kind in kinds) == len(rows)
