import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.football.clubs import CLUBS, canonical, club_named


@pytest.mark.parametrize(
    ("spelling", "club"),
    [
        ("Spurs", "Tottenham"),
        ("Man Utd", "Manchester United"),
        ("Manchester Utd", "Manchester United"),
        ("Nott’m Forest", "Nottingham Forest"),
        ("Nott'ham Forest", "Nottingham Forest"),
        ("AFC Bournemouth", "Bournemouth"),
        ("Brighton And Hove Albion", "Brighton"),
        (" wolverhampton  wanderers ", "Wolves"),
        ("Sheffield Weds", "Sheffield Wednesday"),
    ],
)
def test_every_source_spelling_meets(spelling, club):
    assert canonical(spelling) == club


def test_no_two_clubs_share_a_spelling_or_a_code():
    for club in CLUBS.values():
        assert {canonical(text) for text in (club.name, *club.spellings)} == {club.name}
    assert len({club.code for club in CLUBS.values()}) == len(CLUBS)


@pytest.mark.parametrize("name", ["Evrton", "Oxford City", "Liverpool Rovers", "United"])
def test_nothing_is_guessed(name):
    assert canonical(name) == name


def test_a_club_never_seen_joins_up_and_gets_a_code():
    names = {
        canonical(name) for name in ("Melchester Rovers", "Melchester", "Melchester Rovers FC")
    }
    assert names == {"Melchester"}
    assert club_named("Melchester").code == "MEL"


@given(st.text(max_size=30))
def test_any_text_gives_a_tidy_name(text):
    name = canonical(text)
    assert name == " ".join(name.split())
