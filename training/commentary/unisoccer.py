"""Reads UniSoccer's labelled prose: its validation file trains us, and its test file tests us."""

import re
from collections.abc import Mapping

import msgspec

from training.commentary.examples import Example, Split, split
from training.commentary.labels import UNISOCCER_LABELS, Label
from training.fetch import Fetcher, SourceError

ROOT = (
    "https://raw.githubusercontent.com/jyrao/UniSoccer/"
    "07600270fb9c6a3d2e56612ac0435e2b2cb1e6c7/train_data/json/MatchTime"
)
NAMES_AND_NUMBERS = re.compile(r"\[[A-Z]+\]|[^A-Za-z]")


class _Clip(msgspec.Struct):
    video: str  # The match's folder, then the clip's name.
    caption: str
    comments_text: str
    comments_text_anonymized: str


def read_split(fetcher: Fetcher, labels: Mapping[str, Label] = UNISOCCER_LABELS) -> Split:
    """The two files hold 49 matches each, and share none."""
    return split(_read(fetcher, "valid", labels), _read(fetcher, "test", labels))


def _read(fetcher: Fetcher, part: str, labels: Mapping[str, Label]) -> list[Example]:
    name = f"classification_{part}.json"
    try:
        clips = msgspec.json.decode(fetcher.get(f"{ROOT}/{name}"), type=list[_Clip])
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
