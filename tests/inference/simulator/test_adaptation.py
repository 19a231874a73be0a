import json
import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import Classifier
from inference.simulator.adaptation.naming import ORDINARY
from inference.simulator.adaptation.templates import adapt
from inference.simulator.incidents import Fact
from inference.simulator.phrases import SLOT
from inference.simulator.story import tell
from tests.support.contests import simulator

COMMENTARY = [
    "GOAL! Otterby 2-1 Penhale. Jan van Brakel (Otterby) heads home from close range.",
    "Quillfeather shoots from 25 yards, but it flies wide.",
    "Ó Dálaigh fires a shot from inside the box, and it is saved by Marrow.",
    "Tansy (Penhale) is booked for a late tackle on Quillfeather.",
    "Substitution, Otterby. Ibekwe replaces van Brakel.",
    "Foul by Tansy (Penhale).",
]


@cache
def classifier():
    return Classifier.load()


def templates(*lines):
    book = adapt(lines, classifier())
    return {phrase.template: phrase.needs for phrases in book.values() for phrase in phrases}


def test_names_become_parts_and_details_become_needs():
    assert templates(*COMMENTARY) == {
        "{player} heads home from close range.": {Fact.HEADER, Fact.BOX},
        "{player} shoots from 25 yards, but it flies wide.": {Fact.RANGE, Fact.WIDE},
        "{player} fires a shot from inside the box, and it is saved by {keeper}.": {
            Fact.FOOT,
            Fact.BOX,
            Fact.SAVED,
        },
        "{player} is booked for a late tackle on {rival}.": set(),
        "Substitution, {team}. {player} replaces {mate}.": {Fact.SINGLE},
        "Foul by {player}.": set(),
    }


@pytest.mark.parametrize(
    "line",
    [
        "Tansy scores his second of the night!",
        "Tansy scores to put the hosts two goals ahead!",
        "Tansy scores and it is one-nil!",
        "Tansy shoots wide at Otterby Park.",
        "The Dutchman is booked.",
        "Tansy and Marrow both shoot wide.",
        "tansy shoots wide.",
        "Tansy shoots wide @everyone",
        "Tansy shoots wide at https://example.org",
        "Tansy shoots {keeper.__class__} wide.",
        "Tansy shoots.",
        "Marrow pulls off a glorious save!",
        "Marrow does well to block the shot.",
    ],
)
def test_what_cannot_be_made_true_is_left_out(line):
    assert templates(line) == {}


def test_a_name_without_its_capital_does_not_slip_through():
    found = templates("Foul by Marrow.", "Tansy shoots wide as marrow watches.")
    assert list(found) == ["Foul by {player}."]


def test_a_crowded_build_up_is_cut_to_the_shot():
    line = "Tansy and Marrow combine to find Ibekwe, but the Dutchman drags his shot wide."
    assert list(templates(line)) == ["{player} drags his shot wide."]


def test_a_score_at_the_end_is_cut_off():
    assert list(templates("Tansy heads home to make it 3-1!")) == ["{player} heads home."]


@settings(max_examples=15)
@given(st.integers(0, 10**9))
def test_adapted_lines_agree_with_the_match(seed):
    match = simulator().play(seed)
    story = tell(match, seed, adapt(COMMENTARY, classifier()))
    assert sum(line.incident.action in GOALS for line in story) == sum(match.score)
    assert any(line.is_adapted for line in story)
    for line in (line for line in story if line.is_adapted):
        incident = line.incident
        assert not re.search("Otterby|Penhale|Brakel|Quill|Dálaigh|Marrow|Tansy|2-1", line.text)
        assert incident.player.name in line.text
        if "saved by" in line.text:
            assert Fact.SAVED in incident.facts
            assert line.text.endswith(f"{incident.keeper.name}.")
        if "heads home" in line.text:
            assert (incident.action, Fact.HEADER in incident.facts) == (Action.GOAL, True)


@given(st.lists(st.text(max_size=80) | st.sampled_from(COMMENTARY), max_size=6))
def test_any_text_can_be_given(lines):
    assert all("{" not in SLOT.sub("", template) for template in templates(*lines))


def test_no_name_or_score_survives_from_real_reports(mirror):
    path = next(mirror.glob("*/krystalan/goal/*/data/goal.json"))
    reports = json.loads(path.read_text(encoding="utf-8"))[:30]
    found = [
        template
        for report in reports
        for template in templates(*(text for _, text in report["data"]["commentary"]))
    ]
    assert len(found) > 60
    for text in (SLOT.sub("", template) for template in found):
        capitals = {word.lower() for word in re.findall(r"\b[A-ZÀ-Þ][a-zß-ÿ]*", text)}
        assert capitals <= ORDINARY
        assert not re.search(r"\d ?[-–:] ?\d", text)
