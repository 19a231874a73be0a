import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.errors import AmbiguousNameError, BundleError, ImpossibleMatchError, UnknownNameError
from inference.nations.ratings import FORMAT, Nations
from inference.nations.spellings import SHORT_NAMES, SPELLINGS
from inference.storage import write_json

NATIONS = Nations.load()
teams = st.sampled_from(list(NATIONS.ratings))


@pytest.mark.parametrize(
    ("typed", "team"),
    [
        ("USA", "United States"),
        ("u.s.a.", "United States"),
        ("cote d'ivoire", "Ivory Coast"),
        ("Korea", "South Korea"),
        ("north korea", "North Korea"),
        ("Holland", "Netherlands"),
        ("The Netherlands", "Netherlands"),
        ("curacao", "Curaçao"),
        ("Bosnia", "Bosnia and Herzegovina"),
        ("Argentia", "Argentina"),
        ("Niger", "Niger"),
    ],
)
def test_teams_are_found_as_people_type_them(typed, team):
    assert NATIONS.find(typed) == team


def test_every_team_is_found_by_its_own_name_and_every_spelling_has_a_team():
    assert [NATIONS.find(team) for team in NATIONS.ratings] == list(NATIONS.ratings)
    assert SPELLINGS.keys() <= NATIONS.ratings.keys()
    assert [NATIONS.find(short) for short in SHORT_NAMES.values()] == list(SHORT_NAMES)


@pytest.mark.parametrize(
    ("first", "error"),
    [("Narnia", UnknownNameError), ("La Roja", AmbiguousNameError), ("BRA", ImpossibleMatchError)],
)
def test_a_match_that_cannot_be_played_is_refused(first, error):
    with pytest.raises(error):
        NATIONS.grid(first, "Brazil")


@given(st.lists(teams, min_size=2, max_size=2, unique=True))
def test_grids_mirror_each_other_and_favour_the_higher_rating(pair):
    better, worse = sorted(pair, key=NATIONS.ratings.get, reverse=True)
    grid = NATIONS.grid(better, worse)
    assert grid.chances.sum() == pytest.approx(1)
    assert grid.chances == pytest.approx(NATIONS.grid(worse, better).mirrored().chances)
    assert grid.outcome.win >= grid.outcome.loss - 1e-12


@given(st.floats(1, 900))
def test_extra_time_settles_some_draws_and_penalties_the_rest(gap):
    gaps = np.array([gap, -gap])
    normal, extra = NATIONS.goals.after_normal_time(gaps), NATIONS.goals.after_extra_time(gaps)
    win, draw, loss = extra[0] - normal[0]
    assert win > loss > 0 > draw
    assert NATIONS.goals.going_through(gaps).sum() == pytest.approx(1)


def test_a_newer_damaged_or_missing_file_is_refused(tmp_path):
    write_json(tmp_path / "newer.json", NATIONS, FORMAT + 1)
    (tmp_path / "cut.json").write_text('{"format_version": 1, "ratin')
    for name, cause in {"newer": "Upgrade", "cut": "damaged", "gone": "missing"}.items():
        with pytest.raises(BundleError, match=cause):
            Nations.read(tmp_path / f"{name}.json")
