"""Gathers every source's lines, split by match into training and test."""

from dataclasses import dataclass

from training.commentary import espn, goalcom, phrases, unisoccer
from training.commentary.examples import Example, Split, distinct, split
from training.fetch import Fetcher


@dataclass(frozen=True)
class Corpus:
    espn: Split
    unisoccer: Split
    phrases: Split
    reporters: tuple[Example, ...]  # goal.com outside the Premier League, repeats included.

    @property
    def training(self) -> tuple[Example, ...]:
        splits = self.espn.training + self.unisoccer.training + self.phrases.training
        return splits + distinct(self.reporters)


def read_corpus(fetcher: Fetcher) -> Corpus:
    return Corpus(
        _espn_split(fetcher),
        unisoccer.read_split(fetcher),
        phrases.read_split(),
        tuple(goalcom.read_examples(fetcher)),
    )


def _espn_split(fetcher: Fetcher) -> Split:
    """Half the matches train. Lines that the feed does not type may train, but never test."""
    typed = [
        Example.of(str(play.match), play.text, action)
        for play in espn.read_plays(fetcher)
        if (action := play.action) and not play.is_stub
    ]
    untyped = [
        Example.of(str(remark.match), remark.text, action)
        for remark in espn.read_remarks(fetcher, "ENG.1")
        if (action := remark.untyped_action)
    ]
    return split(
        [example for example in typed if _trains(example)] + untyped,
        [example for example in typed if not _trains(example)],
    )


def _trains(example: Example) -> bool:
    return int(example.match) % 2 == 0
