"""`!record`: how the forecasts that were frozen before kick-off have really done."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING

from bot.matchday.frozen import FrozenForecasts, Settled
from bot.matchday.full_time import outcome_names
from bot.matchday.rules import PLAYERS
from bot.matchday.subscriptions import EVERY_CLUB
from bot.messages.command import Command, Option, Section
from bot.messages.completion import complete_club
from bot.messages.markup import percent
from bot.messages.reply import Field, Reply
from bot.messages.request import Request
from inference.names import find_club
from inference.seasons import season_name

if TYPE_CHECKING:
    from bot.matchday.record import Record

LATEST = 5


def record(request: Request) -> Reply:
    from bot.matchday.record import score_record

    club, matches = _matches(request)
    if not matches:
        return Reply(
            f"No {club + ' ' if club else ''}match has finished since I began freezing forecasts "
            f"before kick-off. `{request.prefix}accuracy` shows how I did on past seasons.",
            data={"club": club, "matches": 0},
        )
    tally = score_record(matches)
    fields = [
        Field("The chances", _chances(tally)),
        Field("The line-ups", _lineups(tally)),
        Field("By season", _seasons(matches)),
        Field("Latest", "\n".join(map(_line, reversed(matches[-LATEST:])))),
    ]
    return Reply(
        _headline(tally),
        title=f"My record on {club}" if club else "My record",
        fields=[field for field in fields if field.value],
        footer="Each match counts once, by my last forecast before kick-off.",
        data={"club": club, **asdict(tally)},
    )


def _matches(request: Request) -> tuple[str | None, list[Settled]]:
    predictor, frozen = request.predictor, FrozenForecasts(request.services.store)
    frozen.settle(predictor.fixtures)
    matches = frozen.settled()
    if request.text.lower() in ("", EVERY_CLUB):
        return None, matches
    seen = {club for match in matches for club in (match.fixture.home, match.fixture.away)}
    club = find_club(request.text, sorted(seen.union(predictor.clubs)))
    return club, [match for match in matches if club in (match.fixture.home, match.fixture.away)]


def _headline(tally: "Record") -> str:
    return (
        f"**I called {tally.right:,} of {tally.matches:,} right "
        f"({percent(tally.right / tally.matches)}).** My own chances promised about "
        f"{tally.expected_right:,.0f}, and always backing the home side would have got "
        f"{tally.home_wins:,}. Exact scores: {tally.exact_scores:,}."
    )


def _chances(tally: "Record") -> str:
    if tally.rps_interval is None:
        verdict = "That is too few matches to tell skill from luck."
    elif tally.rps_interval[1] < 0:
        verdict = "I am ahead by more than luck would explain."
    elif tally.rps_interval[0] > 0:
        verdict = "I am behind by more than luck would explain."
    else:
        verdict = "That gap could still be luck."
    return (
        f"Ranked probability score **{tally.rps:.3f}** (lower is better), against "
        f"{tally.usual_rps:.3f} for giving every match the league’s usual odds. {verdict}"
    )


def _lineups(tally: "Record") -> str:
    if not tally.lineups:
        return ""
    named = f"**{tally.starters_named / tally.lineups:.1f}** of {PLAYERS} starters on average"
    shapes = f", and {tally.formations_right:,} of {tally.formations:,} formations"
    return f"Before they were announced, I named {named}{shapes if tally.formations else ''}."


def _seasons(matches: Sequence[Settled]) -> str:
    lines = []
    for season, group in groupby(matches, key=lambda match: match.fixture.season):
        hits = [match.is_right for match in group]
        lines.append(f"{season_name(season)}: {sum(hits)} of {len(hits)}")
    return "\n".join(lines) if len(lines) > 1 else ""


def _line(match: Settled) -> str:
    fixture, tip = match.fixture, match.tip
    result = f"{fixture.home} {match.score[0]}–{match.score[1]} {fixture.away}"
    pick = f"{outcome_names(fixture)[tip.pick]} {tip.shown[tip.pick]}"
    return f"{'✅' if match.is_right else '❌'} {result} (I said {pick})"


COMMAND = Command(
    "record",
    record,
    Section.MATCHDAY,
    "How my forecasts have really done.",
    usage="[club]",
    examples=["record", "record Arsenal"],
    details=(
        "I freeze a forecast before every Premier League match while I am running, whether or "
        "not anyone follows it, and never change it afterwards."
    ),
    options=[Option("club", "Only this club’s matches", complete=complete_club)],
)
