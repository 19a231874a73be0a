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
        ("okoro scores\nandre scores", 2),
        (f"23' GOAL!\n24' {STORY}", 2),
        ("90' Okoro scores!\n90' André scores!", 2),
        ("It is 3-2 here.\nStill 4-2.", 0),
    ],
)
def test_each_goal_counts_once(text, goals):
    assert timeline(text).goals == goals


def test_two_bookings_in_a_minute_are_two():
    assert timeline("30' Okoro is booked.\n30' André is booked.").counts[Action.YELLOW_CARD] == 2


def test_a_shoot_out_adds_no_goals():
    kicks = "The shoot-out begins.\nOkoro scores the penalty.\nAndré misses the penalty."
    found = timeline(f"{written()}\n{kicks}")
    assert found.goals == 2
    assert [kick.action for kick in found.shoot_out] == [Action.PENALTY_GOAL, Action.PENALTY_MISS]
