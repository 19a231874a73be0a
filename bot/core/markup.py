"""Writes the pieces of a reply's Markdown, and reads it back as plain text."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal

ZERO_WIDTH_SPACE = "\u200b"
SPECIAL = re.compile(r"[\\*_~|`\[\]<>]|^[#+-]|(?<=\w):(?=//)", re.MULTILINE)
EVERYONE = re.compile(r"@(?=everyone|here)")
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
MARKUP = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)"
    r"|```(?:\w*\n)?(?P<block>.*?)\n?```"
    r"|`(?P<code>[^`\n]+)`"
    r"|<t:(?P<epoch>\d{1,11}):(?P<style>\w)>"
    r"|\*+|__|~~|^-# |^#{1,3} |\u200b",
    re.DOTALL | re.MULTILINE,
)
TIME_FORMATS = {
    "t": "{0:%H:%M %Z}",
    "D": "{0.day} {0:%B %Y}",
    "f": "{0.day} {0:%B %Y, %H:%M %Z}",
    "F": "{0:%A} {0.day} {0:%B %Y, %H:%M %Z}",
}
ENDINGS = {1: "st", 2: "nd", 3: "rd"}
UNITS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}


def plain(text: str) -> str:
    """Makes text that we did not write show just as it is: no Markdown, link or mention."""
    escaped = SPECIAL.sub(r"\\\g<0>", printable(text))
    return EVERYONE.sub(f"@{ZERO_WIDTH_SPACE}", escaped)


def printable(text: str) -> str:
    """Drops the control characters that could steer a terminal or reverse a line."""
    return UNPRINTABLE.sub("", text)


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip("\\") + "…"


def timestamp(moment: datetime, style: Literal["t", "D", "f", "F", "R"] = "F") -> str:
    """In each reader's zone: the hour (t), date (D), both (f), with weekday (F), from now (R)."""
    return f"<t:{int(moment.timestamp())}:{style}>"


def percent(chance: float) -> str:
    """A chance that rounding never turns into a certainty."""
    return _points(round(100 * chance), chance)


def percents(chances: Sequence[float]) -> list[str]:
    """Chances of which exactly one must happen, rounded so that they total 100."""
    exact = [100 * chance for chance in chances]
    points = [int(each) for each in exact]
    by_remainder = sorted(range(len(exact)), key=lambda place: points[place] - exact[place])
    for place in by_remainder[: 100 - sum(points)]:
        points[place] += 1
    return [_points(*pair) for pair in zip(points, chances, strict=True)]


def _points(points: int, chance: float) -> str:
    if 0 < chance < 1 and points in (0, 100):
        return ">99%" if points else "<1%"
    return f"{points}%"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """As in “Saka, Rice and Raya”."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def channel_links(channels: Iterable[int]) -> str:
    return listed([f"<#{channel}>" for channel in sorted(channels)])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ordinal(number: int) -> str:
    is_teen = 11 <= number % 100 <= 13
    return f"{number:,}{'th' if is_teen else ENDINGS.get(number % 10, 'th')}"


def duration(span: timedelta) -> str:
    """As in “3 days”: the largest unit of which there are at least two."""
    for unit, length in UNITS.items():
        if span >= 2 * length:
            return counted(round(span / length), unit)
    return counted(max(1, round(span.total_seconds())), "second")


def without_markup(markdown: str, now: datetime) -> str:
    """Markdown as a terminal should show it, with times in this computer's zone."""

    def read(found: re.Match[str]) -> str:
        if found["epoch"]:
            return _time(datetime.fromtimestamp(int(found["epoch"]), UTC), found["style"], now)
        return found["escaped"] or found["block"] or found["code"] or ""

    return MARKUP.sub(read, markdown)


def _time(moment: datetime, style: str, now: datetime) -> str:
    if style in TIME_FORMATS:
        return TIME_FORMATS[style].format(moment.astimezone())
    return f"in {duration(moment - now)}" if moment > now else f"{duration(now - moment)} ago"
