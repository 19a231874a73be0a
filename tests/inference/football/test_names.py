"""Names as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.errors import AmbiguousNameError, UnknownNameError
from inference.football.clubs import CLUBS
from inference.football.formations import Formation
from inference.football.names import (
    OutsideLeagueError,
    club_index,
    find_any_club,
    find_club,
    find_formation,
    player_index,
)
from inference.football.records import Player

LEAGUE = (
    *("Arsenal", "Aston Villa", "Bournemouth", "Brighton", "Chelsea", "Everton", "Hull", "Leeds"),
    *("Manchester City", "Manchester United", "Newcastle", "Nottingham Forest", "Tottenham"),
    "Newtown Swifts",  # Just promoted, and in no list of ours.
)
SQUAD = [
    Player(1, "Sørløk", "Mads Sørløk"),
    Player(2, "Weiß", "Pascal Weiß"),
    Player(3, "Tavo", "Rui Tavo"),
    Player(4, "B.Tavo", "Beto Tavo"),
    Player(5, "Van Orsel", "Wim van Orsel"),
    Player(6, "O'Dara", "Finn O'Dara"),
    Player(7, "Lock-Hart", "Sam Lock-Hart"),
]


@pytest.mark.parametrize(
    ("typed", "club"),
    [
        ("SPURS", "Tottenham"),
        ("tottenham hotspur f.c.", "Tottenham"),
        ("totenham", "Tottenham"),
        ("man utd", "Manchester United"),
        ("manu", "Manchester United"),
        ("manchester utd", "Manchester United"),
        ("Nott’m Forest", "Nottingham Forest"),
        ("evrton", "Everton"),
        ("the toffees", "Everton"),
        ("Leeds United", "Leeds"),
        ("AFC Bournemouth", "Bournemouth"),
        ("brighton and hove albion", "Brighton"),
        ("ARS", "Arsenal"),
        ("newtown", "Newtown Swifts"),
    ],
)
def test_clubs(typed, club):
    assert find_club(typed, LEAGUE) == club


@pytest.mark.parametrize(
    ("typed", "candidates"),
    [
        ("United", {"Leeds", "Manchester United", "Newcastle"}),
        ("manchester", {"Manchester City", "Manchester United"}),
        ("everyone", {"Everton"}),
        ("leds", {"Leeds"}),
        ("blues", {"Chelsea", "Everton"}),
        ("city", {"Hull", "Manchester City"}),
    ],
)
def test_a_shared_or_distant_name_is_a_question(typed, candidates):
    with pytest.raises(AmbiguousNameError) as question:
        find_club(typed, LEAGUE)
    assert set(question.value.candidates) == candidates


def test_no_club_outside_the_league_is_taken_for_one_inside():
    for name in CLUBS.keys() - LEAGUE:
        with pytest.raises(OutsideLeagueError, match=name):
            find_club(name, LEAGUE)


@pytest.mark.parametrize("typed", ["", "?", "Narnia", "Spain", "x" * 5000])
def test_nonsense_is_not_called_another_leagues_club(typed):
    with pytest.raises(UnknownNameError, match="don’t know a club"):
        find_club(typed, LEAGUE)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("sorlok", 1),
        ("soerlok", 1),
        ("weiss", 2),
        ("rui tavo", 3),
        ("b. tavo", 4),
        ("vanorsel", 5),
        ("wvo", 5),
        ("O’Dara", 6),
        ("lock hart", 7),
    ],
)
def test_players(typed, code):
    assert player_index(tuple(SQUAD)).find(typed).code == code


def test_two_players_of_one_surname_are_a_question():
    with pytest.raises(AmbiguousNameError, match="Rui Tavo or Beto Tavo"):
        player_index(tuple(SQUAD)).find("tavo")


def test_suggestions_follow_half_typed_text():
    assert club_index(LEAGUE).suggest("man c") == ["Manchester City"]
    assert club_index(LEAGUE).suggest("") == sorted(LEAGUE)


def test_formations():
    assert {find_formation(each) for each in ("4231", "4 2 3 1", "1-4-2-3-1")} == {Formation.F4231}
    with pytest.raises(UnknownNameError, match="11 outfield"):
        find_formation("4-4-3")


@given(st.text(max_size=30) | st.text("manchestr uid", max_size=12))
def test_every_candidate_that_is_offered_settles_the_question(typed):
    try:
        assert find_club(typed, LEAGUE) in LEAGUE
    except AmbiguousNameError as question:
        assert all(find_club(each, LEAGUE) == each for each in question.candidates)
    except UnknownNameError:
        pass


@pytest.mark.parametrize("typed", ["Harrowgate Rovers", "harowgate utd", "Harrowgate Town AFC"])
def test_an_unlisted_club_answers_to_its_long_name(typed):
    assert find_club(typed, (*LEAGUE, "Harrowgate")) == "Harrowgate"


@pytest.mark.parametrize(
    ("typed", "club"),
    [
        ("barca", "Barcelona"),
        ("bayern", "Bayern Munich"),
        ("inter", "Inter Milan"),
        ("Paris FC", "Paris FC"),
        ("paris", "Paris Saint-Germain"),
        ("magpies", "Newcastle"),
        ("dortmnd", "Borussia Dortmund"),
        ("brigh", "Brighton"),
    ],
)
def test_any_club_answers_to_the_name_that_fans_use(typed, club):
    assert find_any_club(typed, LEAGUE) == club
