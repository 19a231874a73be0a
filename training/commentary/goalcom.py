"""Reads goal.com's commentary: the Premier League to count goals in, the rest to learn from."""

from dataclasses import dataclass
from importlib.resources import files

import msgspec

from inference.commentary.actions import Action
from training.commentary.examples import Example
from training.fetch import Fetcher, SourceError

ADDRESS = (
    "https://raw.githubusercontent.com/krystalan/goal/"
    "4efff2ac66ffda6c9ff881baacc00c5b20ffafaf/data/goal.json"
)
PREMIER_LEAGUE = "Premier League"
SEASON = 2016


class _Contents(msgspec.Struct):
    commentary: list[tuple[str | list[str], str]]  # The minute, mostly missing, and the line.


class _Match(msgspec.Struct):
    id: int
    comp_title: str
    home: str
    guest: str
    data: _Contents


@dataclass(frozen=True)
class Coverage:
    """One match's commentary, newest line first."""

    home: str
    away: str
    lines: tuple[str, ...]


def read_premier_league(fetcher: Fetcher) -> list[Coverage]:
    """The 58 matches that only ever test the classifier."""
    return [
        Coverage(match.home, match.guest, tuple(_lines(match)))
        for match in _read(fetcher)
        if match.comp_title == PREMIER_LEAGUE
    ]


def read_examples(fetcher: Fetcher) -> list[Example]:
    """The other competitions, model-labelled by line number. A line not listed is "other"."""
    stored = files(__package__).joinpath("goal_labels.json").read_bytes()
    labels = msgspec.json.decode(stored, type=dict[int, dict[Action, list[int]]])
    examples = []
    for match in _read(fetcher):
        if match.comp_title == PREMIER_LEAGUE:
            continue
        actions = {place: action for action, places in labels[match.id].items() for place in places}
        examples += [
            Example.of(str(match.id), text, actions.get(place, Action.OTHER))
            for place, text in enumerate(_lines(match))
        ]
    return examples


def _lines(match: _Match) -> list[str]:
    return [text for _, text in match.data.commentary]


def _read(fetcher: Fetcher) -> list[_Match]:
    try:
        return msgspec.json.decode(fetcher.get(ADDRESS), type=list[_Match])
    except msgspec.DecodeError as error:
        raise SourceError(f"goal.com's commentary is not laid out as expected: {error}") from error
