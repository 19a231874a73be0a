import pytest

from inference.commentary.actions import Action
from inference.commentary.classifier import Classification, Classifier
from inference.commentary.context import in_context
from inference.commentary.timeline import build_timeline
from inference.commentary.transcript import CommentaryLine, read_transcript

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
        (f"André gets the assist.\n{VAGUE}", [Action.GOAL]),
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


STORY = "Okoro carries it the length of the pitch, and what happens next is hard to put into words."


def revised(*readings):
    """Lines, each with the action and the chance of a goal that it has when read alone."""
    lines = [CommentaryLine(text) for text, *_ in readings]
    verdicts = [
        Classification(action, 0.9, Action.PASS, chance, Action.SHOT)
        for _, action, chance in readings
    ]
    return [verdict.action for verdict in in_context(lines, verdicts)]


@pytest.mark.parametrize(
    ("first", "second", "chance", "expected"),
    [
        (f"GOOOAL! {STORY}", STORY, 0.7, Action.SHOT),
        (f"GOOOAL! {STORY}", STORY, 0.97, Action.GOAL),
        (f"GOOOAL! {STORY}", "and another, okoro", 0.7, Action.GOAL),
        (f"THEY LEAD! {STORY}", STORY, 0.7, Action.GOAL),
    ],
)
def test_a_reporter_who_shouts_at_goals_shouts_at_them_all(first, second, chance, expected):
    found = revised((first, Action.GOAL, 0.99), (second, Action.GOAL, chance))
    assert found == [Action.GOAL, expected]


@pytest.mark.parametrize(
    ("then", "expected"), [(Action.PASS, Action.PENALTY_GOAL), (Action.PENALTY_MISS, Action.OTHER)]
)
def test_a_doubtful_line_after_an_award_is_the_kick_unless_another_is(then, expected):
    award = ("Penalty!", Action.PENALTY_AWARDED, 0)
    assert revised(award, (STORY, Action.OTHER, 0.3), ("Next.", then, 0))[1] is expected
