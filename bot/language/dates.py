"""Reads days and months as fans write them, by the calendar in London."""

import re
from calendar import day_name, month_name
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from dateutil.parser import parse, parserinfo

from inference.football.seasons import FIRST_MONTH, season_of

LONDON = ZoneInfo("Europe/London")
WEEK = 7
SOON = timedelta(days=10)  # A match that is so near is the one that fans are talking about.
A_LEAP_YEAR = datetime(2000, 1, 1, tzinfo=LONDON)  # In which any day of any month can be read.

OFFSETS = {
    r"today|tonight|tonite|2night|this (?:afternoon|evening|arvo)": 0,
    r"tom+or+ow(?: night)?|tmr?w|tmr|tomoz|tomo|2moro": 1,
    r"yesterday|last (?:night|nite)": -1,
}
HOLIDAYS = {"boxing day": "26 dec", "new year['’]?s day": "1 jan", "christmas day": "25 dec"}
WEEKDAYS = "|".join([*day_name, "sat", "(?<=on )sun", "tues", "weds", "thurs", "fri"])
MONTHS = "|".join(name for names in parserinfo.MONTHS for name in reversed(names))
ORDINAL = r"\d\d?(?:st|nd|rd|th)?"
DAY = "|".join(
    [
        rf"(?:{'|'.join([*OFFSETS, *HOLIDAYS])})(?:['’]?s)?",
        rf"(?:(?:{WEEKDAYS}) )?(?:{ORDINAL}(?: of)? ?(?:{MONTHS})|(?:{MONTHS}) {ORDINAL})"
        r"(?: 20\d\d)?",
        r"20\d\d-\d\d-\d\d|(?<!/)\d\d?/\d\d?(?:/(?:20)?\d\d)?(?!/)",
        rf"(?<!sheffield )(?<!sheff )(?:(?:last|this|next) )?(?:{WEEKDAYS})(?:['’]?s)?(?: night)?",
    ]
)
# “May” is a month only at the end, and “Jan” only where no surname can follow.
MONTH = (
    rf"(?:this|next|last) month|20\d\d-(?:0\d|1[0-2])|(?:{MONTHS})(?: 20\d\d|(?=\W*$))"
    rf"|{'|'.join(name for name in month_name[1:] if name != 'May')}|feb|sept|oct|nov|dec(?= fix)"
)


def day_of(moment: datetime) -> date:
    return moment.astimezone(LONDON).date()


def day_text(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def days_meant(typed: str, now: datetime) -> tuple[date, ...]:
    """One day; for a bare weekday, the next and then the last; or none, if there is no such day."""
    text, start = typed.lower(), day_of(now)
    for pattern, offset in OFFSETS.items():
        if re.match(pattern, text):
            return (start + timedelta(offset),)
    for pattern, holiday in HOLIDAYS.items():
        text = holiday if re.match(pattern, text) else text
    if re.search(r"\d", text):
        return _dated(re.sub(rf"^(?:{WEEKDAYS}) ", "", text), now)
    which, _, name = text.removesuffix(" night").rpartition(" ")
    weekday = [each[:3].lower() for each in day_name].index(name[:3])
    coming = start + timedelta((weekday - start.weekday()) % WEEK)
    gone = coming - timedelta(WEEK)
    if which == "last":
        return (gone,)
    if coming == start:
        return (coming + timedelta(WEEK * (which == "next")),)
    return (coming,) if which else (coming, gone)


def month_meant(typed: str, now: datetime) -> date:
    """Its first day."""
    text, first = typed.lower(), day_of(now).replace(day=1)
    if text.endswith("month"):
        step = {"this": 0, "next": 31, "last": -1}[text[:4]]
        return (first + timedelta(step)).replace(day=1)
    return next(iter(_dated(text, now)), first)


def _dated(text: str, now: datetime) -> tuple[date, ...]:
    """With no year given, it falls in this season."""
    season = season_of(now)
    is_day_first = not re.match(r"\d{4}", text)
    try:
        day = parse(text, dayfirst=is_day_first, default=A_LEAP_YEAR).date()
        has_year = re.search(r"\d{4}|/.*/", text)
        return (day if has_year else day.replace(year=season + (day.month < FIRST_MONTH)),)
    except ValueError:
        return ()
