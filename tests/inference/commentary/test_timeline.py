import pytest

from inference.commentary.actions import Action
from inference.commentary.classifier import Classifier
from inference.commentary.timeline import build_timeline
from inference.commentary.transcript import read_transcript
from tests.support.commentary import MATCH, written

STORY = "GOAL! Lindqvist rises above his marker and heads home from six yards, and Harbour lead!"


def timeline(text):
    return build_timeline(read_transcript(text), Classifier.load())


@pytest.mark.parametrize("match", [MATCH, MATCH[::-1]])
def test_without_minutes_the_whistles_give_the_order(match):
    events = timeline(written("{text}", match=match)).events
    assert [event.action for event in events] == [action for *_, action in MATCH]


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        (f"GOAL!\n{STORY}", 1),
        (f"23'\nGOAL! Harbour 1-0 Fenwick\n{STORY}\n30'\nCorner.", 1),
        (f"{STORY}\nCorner to Fenwick.\n{STORY}", 1),
        (f"{STORY}\nFull-time.\n{STORY}", 2),
        (f"GOAL! Harbour 1-0 Fenwick\n{STORY}\nGOAL! Harbour 2-0 Fenwick", 2),
        (f"GOAL! Okoro makes it 1-0\n{STORY}", 2),
        (f"Goal! Harbour 1-0 Fenwick. Okoro taps in.\n{STORY}", 2),
        ("okoro scores\nandre scores", 2),
        (f"23' GOAL!\n24' {STORY}", 2),
        ("90' Okoro scores!\n90' André scores!", 2),
        ("It is 3-2 here.\nStill 4-2.", 0),
    ],
)
def test_each_goal_counts_once(text, goals):
    assert timeline(text).goals == goals


@pytest.mark.parametrize(
    ("headline", "minute", "action"),
    [
        ("GOAL! Everton 1-0 Brentford (Ndiaye 17)", "17'", Action.GOAL),
        ("GOAL! Harbour 1-0 Fenwick (Lindqvist, 17)", "17'", Action.GOAL),
        ("GOAL! Harbour 1-0 Fenwick (Lindqvist 17')", "17'", Action.GOAL),
        ("Goal: Harbour 1, Fenwick 0 (Lindqvist, 17 mins)", "17'", Action.GOAL),
        ("**GOOOAL!!** Schalke 04 2–1 Mainz 05 [van der Lind 45+2]", "45+2'", Action.GOAL),
        ("⚽ GOAL - Brighton & Hove Albion 0 - 1 St. Pauli (Lindqvist 90)", "90'", Action.GOAL),
        ("GOAL! Harbour 1-0 Fenwick (17')", "17'", Action.GOAL),
        ("GOAL! (Lindqvist 17)", "17'", Action.GOAL),
        ("GOAL! Harbour 1-0 Fenwick (Lindqvist 17, agg 3-2)", "17'", Action.GOAL),
        ("GOAL! Harbour 1-0 Fenwick (Muñoz 17 og)", "17'", Action.OWN_GOAL),
        ("GOAL! Harbour 1-0 Fenwick (Lindqvist pen 17)", "17'", Action.PENALTY_GOAL),
        ("GOAL! Harbour 1-0 Fenwick (agg 3-2)", "None", Action.GOAL),
        ("GOAL! Harbour 1-0 Fenwick", "None", Action.GOAL),
    ],
)
@pytest.mark.parametrize("story", [STORY, "Lindqvist scores!"])
def test_a_headline_and_its_story_are_one_goal_at_its_minute(headline, minute, action, story):
    [event] = timeline(f"{headline}\n{story}").events
    assert (str(event.minute), event.action, event.text) == (minute, action, story)


@pytest.mark.parametrize("step", [1, -1])
def test_a_live_blog_of_headlines_reads_alike_in_either_order(step):
    posts = [
        "3 min: Corner to Harbour.",
        "GOAL! Harbour 1-0 Fenwick (Okoro 17)\nOkoro has a go from thirty yards. What an effort.",
        "GOAL! Harbour 2-0 Fenwick (André 19)\nThe away end has gone very quiet.",
        "RED CARD! (Muñoz 55)\nMuñoz is sent off for a second yellow card.",
        f"GOAL! Harbour 3-0 Fenwick (Lindqvist 88)\n{STORY}",
    ]
    found = timeline("\n".join(posts[::step]))
    assert [(str(event.minute), event.action) for event in found.key_events] == [
        ("17'", Action.GOAL),
        ("19'", Action.GOAL),
        ("55'", Action.RED_CARD),
        ("88'", Action.GOAL),
    ]
    assert found.counts[Action.SHOT] == 0


def test_a_number_in_a_clubs_name_is_no_minute():
    [line] = read_transcript("Goal! Harbour 0, Hannover 96 1. Okoro heads home (Hannover 96)")
    assert line.minute is None


def test_two_bookings_in_a_minute_are_two():
    assert timeline("30' Okoro is booked.\n30' André is booked.").counts[Action.YELLOW_CARD] == 2


def test_a_shoot_out_adds_no_goals():
    kicks = "The shoot-out begins.\nOkoro scores the penalty.\nAndré misses the penalty."
    found = timeline(f"{written()}\n{kicks}")
    assert found.goals == 2
    assert [kick.action for kick in found.shoot_out] == [Action.PENALTY_GOAL, Action.PENALTY_MISS]
