import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save

from inference.commentary.actions import GOALS, GROUPS, Action
from inference.commentary.classifier import BATCH, FORMAT, SHIPPED, Classifier
from inference.errors import BundleError
from tests.support.commentary import MATCH

CLASSIFIER = Classifier.load()


def test_each_of_the_23_actions_is_in_one_group():
    grouped = [action for actions in GROUPS.values() for action in actions]
    assert len(grouped) == len(set(grouped)) == len(Action) == 23


@pytest.mark.parametrize(
    ("text", "action"),
    [
        *((text, action) for _, text, action in MATCH),
        ("goooooaaaalllll", Action.GOAL),
        ("⚽", Action.GOAL),
        ("okoro should have scored there", Action.SHOT),
        ("Okoro taps in, but it is ruled out for offside", Action.DISALLOWED_GOAL),
        ("GOAL! Okoro steps up and sends the keeper the wrong way.", Action.PENALTY_GOAL),
        ("GOAL! Okoro, stretching for a cross, diverts it past his own keeper.", Action.OWN_GOAL),
        ("come on you harbour", Action.OTHER),
        ("never a penalty", Action.OTHER),
        ("qwxzt vbnmk", Action.OTHER),
    ],
)
def test_lines_get_their_actions(text, action):
    assert CLASSIFIER.classify([text]) == [action]


@pytest.mark.parametrize(
    "text",
    [
        "Watkins has to score! He is all alone, he swings a boot to tuck it in, "
        "and gets nothing on it!",
        "Okoro must score, he only has to roll it into the empty net, and he falls over!",
        "If Okoro gets his head to that, it's in the back of the net.",
        "Had he looked up, Okoro would have scored the winner.",
        "Okoro so nearly curls it into the top corner!",
        "Okoro tries to poke it home but can't reach it.",
        "Okoro is about to slot it in when André gets a foot in.",
        "Okoro doesn't score this time.",
        "Okoro fails to find the net from two yards!",
        "Okoro could have made it three there, he should bury that",
        "Harbour have never scored at this ground.",
        "okoro almost equalises",
    ],
)
def test_what_did_not_happen_is_no_goal(text):
    assert CLASSIFIER.classify([text])[0] not in GOALS


@pytest.mark.parametrize(
    "text",
    [
        "Okoro slides in to tuck it home, and Harbour lead!",
        "The keeper should do better, but Okoro's shot squirms in!",
        "Okoro can't miss from there, and he taps in.",
        "André can't keep it out, and Okoro scores!",
        "Okoro nearly slips, but he recovers and fires into the net!",
    ],
)
def test_a_goal_told_with_doubts_is_still_a_goal(text):
    assert CLASSIFIER.classify([text]) == [Action.GOAL]


@given(st.sampled_from(MATCH), st.integers(0, 9), st.integers(0, 9))
def test_case_names_and_scorelines_make_no_difference(line, home, away):
    _, text, _ = line
    changed = f"{text.replace('Okoro', 'Nuno de Zöllner').upper()} {home}-{away}"
    original, other = CLASSIFIER.verdicts([text, changed])
    assert (other.action, other.chance) == (original.action, pytest.approx(original.chance))


@given(st.lists(st.text(), max_size=5))
def test_a_line_is_judged_alone(lines):
    assert CLASSIFIER.classify(lines) == [CLASSIFIER.classify([line])[0] for line in lines]


@given(st.lists(st.sampled_from(["okoro", "scores", "penalty", "own goal", "wide", "not", "!"])))
def test_a_goal_must_be_likelier_than_not(words):
    [verdict] = CLASSIFIER.verdicts([" ".join(words)])
    assert (verdict.action in GOALS) == (verdict.goal_chance > 0.5)
    assert verdict.runner_up is not verdict.action


def test_order_survives_batching():
    lines = [f"{text} {'.' * number}" for number in range(BATCH // 4) for _, text, _ in MATCH[:5]]
    assert CLASSIFIER.classify(lines) == [action for *_, action in MATCH[:5]] * (BATCH // 4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SHIPPED.read_bytes()[:5000], "damaged"),
        (save({"bias": np.zeros(1)}, metadata={"format": FORMAT}), "damaged"),
        (save({"bias": np.zeros(1)}, metadata={"format": "99"}), "another version"),
    ],
    ids=["cut short", "incomplete", "newer"],
)
def test_a_bad_file_is_refused(tmp_path, content, cause):
    (tmp_path / "weights").write_bytes(content)
    with pytest.raises(BundleError, match=cause):
        Classifier.read(tmp_path / "weights")


def test_classifying_needs_no_heavy_library():
    program = (
        "import sys; from inference.commentary.timeline import Classifier;"
        "Classifier.load().classify(['goal']);"
        "sys.exit(bool({'sklearn', 'scipy', 'torch', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
