import pytest

from inference.commentary.actions import Action
from inference.commentary.classifier import Classifier
from inference.commentary.timeline import build_timeline
from inference.commentary.transcript import read_transcript

VAGUE = "WOULD YOU LOOK AT THAT! Okoro runs through and hits a low shot."


def goals(text):
    timeline = build_timeline(read_transcript(text), Classifier.load())
    return [event.action for event in timeline.key_events if event.action.endswith("goal")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{VAGUE}\nCorner to Harbour.", []),
        (f"{VAGUE}\nAndré gets the assist.", [Action.GOAL]),
        (f"{VAGUE}\nThat pass from André deserved an assist.", []),
        (f"{VAGUE}\nAndré gets the assist.\nOkoro scores!", [Action.GOAL]),
        ("Okoro is booked.\nAndré gets the assist.", []),
    ],
)
def test_an_assist_confirms_a_doubtful_goal(text, expected):
    assert goals(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Penalty to Harbour!\nOkoro scores!", Action.PENALTY_GOAL),
        ("Penalty to Harbour!\nAndré is booked.\nOkoro scores!", Action.PENALTY_GOAL),
        ("52' Okoro scores!\n50' Penalty to Harbour!", Action.PENALTY_GOAL),
        ("50' Penalty to Harbour!\n70' Okoro scores!", Action.GOAL),
        ("Penalty to Harbour!\nAndré misses the penalty.\nOkoro scores!", Action.GOAL),
        ("Penalty to Harbour!\nOkoro scores from the rebound!", Action.GOAL),
    ],
)
def test_a_goal_straight_after_an_award_is_the_penalty(text, expected):
    assert goals(text) == [expected]
