"""Tells training lines again in ways that leave their action as it was."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inference.commentary.actions import GOALS, GROUPS, Action, Group
from training.sources.commentary.examples import Example

SHOUTS = re.compile(r"^(?:(?:WHAT A )?G+O+A+L+(?: FOR [A-Z ]+)?\W+)+(?=[A-Z])")
SHORTEST_STORY = 80  # Characters.
TELLS_OF_A_GOAL = re.compile(r"!|assist|goal|scor|net|home")
BUILD_UP_END = re.compile(r",? but |\. ")
LONGEST_REMARK = 50  # Characters.
FILLERS = (
    *("lol", "ffs", "omg", "ugh", "wow", "oh", "ok", "yes", "right", "well", "mate", "then"),
    *("again", "there", "now", "here", "and", "so", "just", "that", "this", "today", "for us"),
)


def without_shouts(lines: Sequence[Example]) -> Iterator[Example]:
    """Goals without their "GOAL!", from which alone a model would learn nothing of the story."""
    for line in lines:
        story = SHOUTS.sub("", line.text)
        if line.action in GOALS and story != line.text and len(story) > SHORTEST_STORY:
            yield replace(line, text=story)


def with_build_up(
    lines: Sequence[Example], reports: Sequence[Example], dice: random.Random
) -> Iterator[Example]:
    """Attempts with some other move's passes after the headline: those say nothing of the end."""
    moves = [
        BUILD_UP_END.split(line.text)[0].rstrip(".")
        for line in reports
        if line.action in (Action.PASS, Action.CLEARANCE) and not TELLS_OF_A_GOAL.search(line.text)
    ]
    for line in lines:
        headline, _, story = SHOUTS.sub("", line.text).partition("! ")
        if story and line.action in GROUPS[Group.SHOT]:
            text = f"{headline}! {dice.choice(moves)}. {story}"
            yield replace(line, text=text, weight=line.weight / 2)


def with_fillers(lines: Sequence[Example], dice: random.Random) -> Iterator[Example]:
    """Every other short remark with a fan's idle words around it."""
    for line in lines[::2]:
        if len(line.text) <= LONGEST_REMARK:
            before, after = dice.choices([*FILLERS, ""], k=2)
            yield replace(line, text=f"{before} {line.text} {after}".strip())
