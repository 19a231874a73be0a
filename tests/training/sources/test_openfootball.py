import io
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.football.competitions import COMPETITIONS
from inference.football.leagues import CupStage
from training.sources.openfootball import read_results
from training.sources.reading import FormatError, SourceFile

GOOD = "  21.00  Celtic FC (SCO)  v AFC Ajax (NED)  1-0 (0-0)"


def read(*lines, cup="champions-league", encoding="utf-8"):
    file = SourceFile(io.BytesIO("\r\n".join(lines).encode(encoding)))
    return read_results(file, 2026, COMPETITIONS[cup], CupStage.MAIN), file.faults


@pytest.mark.parametrize(
    ("written", "score"),
    [
        ("3-1 (2-0)", (3, 1)),
        ("0-0", (0, 0)),
        ("2-3 a.e.t. (1-0, 0-0)", (1, 0)),
        ("0-2 a.e.t. (0-0)", (0, 0)),
        ("6-5 pen. (2-2, 1-0)", (2, 2)),
        ("4-2 pen. 2-2 a.e.t. (1-1, 0-1)", (1, 1)),
    ],
)
def test_the_score_is_that_after_90_minutes(written, score):
    (row,), faults = read("Tue Sep/15", f"Celtic FC (SCO) v FC Schalke 04 (GER) {written}")
    assert (row.score, row.clubs, faults) == (score, ("Celtic", "Schalke"), [])


def test_the_day_of_the_week_gives_the_year():
    rows, _ = read("Tue Sep/15 2026", GOOD, "Wed Feb/17", GOOD, "Wed Oct 21", GOOD)
    days = [row.kickoff.date() for row in rows]
    assert days == [date(2026, 9, 15), date(2027, 2, 17), date(2026, 10, 21)]


def test_a_club_is_known_by_its_country_whatever_its_initials():
    rows, _ = read(
        "Tue Sep/15",
        "AS Monaco FC (MCO) v TSG 1899 Hoffenheim (GER) 1-1",
        "FC Rànger's (AND) v Rangers FC (SCO) 0-6",
        encoding="utf-8-sig",
    )
    assert [row.clubs for row in rows] == [
        ("Monaco", "Hoffenheim"),
        ("FC Rànger's (Andorra)", "Rangers"),
    ]
    assert rows[0].countries == ("France", "Germany")


def test_finals_and_the_fa_cups_semi_finals_are_on_neutral_ground():
    tie = "Sat Apr/24", "Arsenal FC v Leeds United 1-0"
    lines = "» Quarterfinals", *tie, "» Semifinals", *tie, "» Finals, Final", *tie
    stages = {
        cup: [row.stage for row in read(*lines, cup=cup)[0]] for cup in ("fa-cup", "league-cup")
    }
    assert stages["fa-cup"] == ["main", "neutral", "neutral"]
    assert stages["league-cup"] == ["main", "main", "neutral"]


@pytest.mark.parametrize("ending", ["", "[cancelled]", "3-0 [awarded]"])
def test_a_match_that_was_not_played_is_no_result_and_no_fault(ending):
    assert read("Tue Sep/15", f"Celtic FC (SCO) v AFC Ajax (NED)  {ending}") == ([], [])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["Celtic (SCO) v Ajax (NED) 1-99"], "on line 3, not a score"),
        (["Celtic (SCO) v Ajax (NED) 5-4 pen."], "on line 3, not a score"),
        (["Celtic v Ajax (NED) 1-0"], "no country for 'Celtic' on line 3"),
        (["Mon Sep/15", GOOD], "no day of 2026-27"),
        (["Di Sep/22", GOOD], "no day of 2026-27"),
    ],
)
def test_a_bad_row_costs_that_row(lines, cause):
    rows, (fault,) = read("Tue Sep/15", GOOD, *lines)
    assert len(rows) == 1 and cause in fault


@settings(derandomize=True, max_examples=50)
@given(st.text("v()-12 .[\nTueSp/", max_size=60))
def test_any_text_gives_rows_or_a_named_fault(text):
    rows, _ = read("Tue Sep/15", GOOD, text)
    assert rows[0].score == (1, 0)
    with pytest.raises(FormatError, match="lists no matches"):
        read(text.replace("v", ""))
