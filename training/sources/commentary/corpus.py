"""Gathers lines from ESPN, UniSoccer, goal.com and our own phrases, to train and to test on."""

import itertools
import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.resources import files

import msgspec

from inference.commentary.actions import Action
from training.fetch import Fetcher, SourceError
from training.sources.commentary import espn, retellings
from training.sources.commentary.examples import (
    UNISOCCER_LABELS,
    Example,
    ExampleSplit,
    Label,
    distinct,
    split,
)

GOAL_COM = (
    "https://raw.githubusercontent.com/krystalan/goal/"
    "4efff2ac66ffda6c9ff881baacc00c5b20ffafaf/data/goal.json"
)
PREMIER_LEAGUE = "Premier League"
GOAL_COM_SEASON = 2016
REPORT_WEIGHT = 2.0  # Reporters' own prose is scarce beside templates and phrases.

UNISOCCER_ROOT = (
    "https://raw.githubusercontent.com/jyrao/UniSoccer/"
    "07600270fb9c6a3d2e56612ac0435e2b2cb1e6c7/train_data/json/MatchTime"
)
NAMES_AND_NUMBERS = re.compile(r"\[[A-Z]+\]|[^A-Za-z]")

TRAINING_PHRASES = ("phrases.txt", "chat_phrases.txt", "report_phrases.txt")
CHOICES = re.compile(r"\{(.*?)\}")
STAND_IN = "Zorro"  # Any word that is not English or football reads as a name.


@dataclass(frozen=True)
class MatchCommentary:
    """One match's commentary, newest line first."""

    home: str
    away: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Corpus:
    espn: ExampleSplit
    unisoccer: ExampleSplit
    phrases: ExampleSplit
    reporters: tuple[Example, ...]  # goal.com outside the Premier League, repeats included.

    @property
    def training(self) -> tuple[Example, ...]:
        """Every source's training lines, and their retellings."""
        dice = random.Random(0)
        phrases = self.phrases.training
        reports = [replace(line, weight=REPORT_WEIGHT) for line in distinct(self.reporters)]
        return (
            *self.espn.training,
            *self.unisoccer.training,
            *phrases,
            *reports,
            *retellings.without_shouts([*phrases, *reports]),
            *retellings.with_build_up([*phrases, *reports], reports, dice),
            *retellings.with_fillers(phrases, dice),
        )


class _GoalComLines(msgspec.Struct):
    commentary: list[tuple[str | list[str], str]]  # The minute, mostly missing, and the line.


class _GoalComMatch(msgspec.Struct):
    id: int
    comp_title: str
    home: str
    guest: str
    data: _GoalComLines


class _Clip(msgspec.Struct):
    video: str  # The match's folder, then the clip's name.
    caption: str
    comments_text: str
    comments_text_anonymized: str


def read_corpus(fetcher: Fetcher) -> Corpus:
    return Corpus(
        _espn_split(fetcher),
        read_unisoccer(fetcher),
        read_phrases(),
        tuple(read_reporters(fetcher)),
    )


def _espn_split(fetcher: Fetcher) -> ExampleSplit:
    """Half the matches train. Lines that the feed does not type may train, but never test."""
    typed = [
        Example.of(str(play.match), play.text, action)
        for play in espn.read_plays(fetcher)
        if (action := play.action) and not play.is_stub
    ]
    untyped = [
        Example.of(str(remark.match), remark.text, action)
        for remark in espn.read_remarks(fetcher, espn.PREMIER_LEAGUE)
        if (action := remark.untyped_action)
    ]
    return split(
        [example for example in typed if _trains(example)] + untyped,
        [example for example in typed if not _trains(example)],
    )


def _trains(example: Example) -> bool:
    return int(example.match) % 2 == 0


def read_premier_league(fetcher: Fetcher) -> list[MatchCommentary]:
    """goal.com's 58 matches that only ever test the classifier."""
    return [
        MatchCommentary(match.home, match.guest, tuple(_lines(match)))
        for match in _read_goal_com(fetcher)
        if match.comp_title == PREMIER_LEAGUE
    ]


def read_reporters(fetcher: Fetcher) -> list[Example]:
    """goal.com's other competitions, model-labelled by line number; "other" if not listed."""
    stored = files(__package__).joinpath("goal_labels.json").read_bytes()
    labels = msgspec.json.decode(stored, type=dict[int, dict[Action, list[int]]])
    examples = []
    for match in _read_goal_com(fetcher):
        if match.comp_title == PREMIER_LEAGUE:
            continue
        actions = {place: action for action, places in labels[match.id].items() for place in places}
        examples += [
            Example.of(str(match.id), text, actions.get(place, Action.OTHER))
            for place, text in enumerate(_lines(match))
        ]
    return examples


def _lines(match: _GoalComMatch) -> list[str]:
    return [text for _, text in match.data.commentary]


def _read_goal_com(fetcher: Fetcher) -> list[_GoalComMatch]:
    try:
        return msgspec.json.decode(fetcher.get(GOAL_COM), type=list[_GoalComMatch])
    except msgspec.DecodeError as error:
        raise SourceError(f"goal.com's commentary is not laid out as expected: {error}") from error


def read_unisoccer(
    fetcher: Fetcher, labels: Mapping[str, Label] = UNISOCCER_LABELS
) -> ExampleSplit:
    """Its validation file trains us, and its test file tests us. They share no match."""
    return split(_read_clips(fetcher, "valid", labels), _read_clips(fetcher, "test", labels))


def _read_clips(fetcher: Fetcher, part: str, labels: Mapping[str, Label]) -> list[Example]:
    name = f"classification_{part}.json"
    try:
        clips = msgspec.json.decode(fetcher.get(f"{UNISOCCER_ROOT}/{name}"), type=list[_Clip])
    except msgspec.DecodeError as error:
        raise SourceError(f"UniSoccer's {name} is not laid out as expected: {error}") from error
    return [
        Example(
            match=clip.video.rpartition("/")[0],
            text=clip.comments_text,
            wording=NAMES_AND_NUMBERS.sub("", clip.comments_text_anonymized).lower(),
            action=labels[clip.caption].action(clip.comments_text),
        )
        for clip in clips
    ]


def read_phrases() -> ExampleSplit:
    """The lines written for Touchline in the voices of fans, radio and live blogs."""
    test = list(_read_phrase_file("unseen_phrases.txt"))
    held_out = {line.wording for line in (*test, *read_validation_phrases())}
    written = (line for name in TRAINING_PHRASES for line in _read_phrase_file(name))
    return split([line for line in written if line.wording not in held_out], test)


def read_validation_phrases() -> list[Example]:
    return list(_read_phrase_file("validation_phrases.txt"))


def _read_phrase_file(name: str) -> Iterator[Example]:
    action = Action.OTHER
    for line in files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            action = Action(line.strip("[]"))
        elif line and not line.startswith("#"):
            variants = list(_expand(line.replace("Name", STAND_IN)))
            for text in variants:
                # The pattern stands for the match, so that its variants share a fold and a weight.
                yield Example(line, text, text.lower(), action, len(variants) ** -0.5)


def _expand(pattern: str) -> Iterator[str]:
    parts = [part.split("|") for part in CHOICES.split(pattern)]
    return ("".join(choice) for choice in itertools.product(*parts))
