"""`!classify`: the action in a line of commentary, or a whole commentary's timeline."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bot.core.command import Command, Cooldown, Kind, Option, Section
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import clip, counted, listed, percent, plain
from bot.core.reply import Field, Reply
from bot.core.request import Request
from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import SURE, Classification, Classifier
from inference.commentary.limits import MOST_LINES
from inference.commentary.timeline import CommentaryEvent, Timeline, build_timeline
from inference.commentary.transcript import CommentaryLine, read_transcript

MOST_SHOWN = 20
QUOTE_LENGTH = 300
EVENT_LENGTH = 120
HEADLINE_ACTIONS = (Action.SHOT, Action.YELLOW_CARD, Action.RED_CARD)
NAMES = {
    Action.SUBSTITUTE: "substitution",
    Action.KICK_OFF: "kick-off",
    Action.THROW_IN: "throw-in",
}
ICONS = {
    **dict.fromkeys(GOALS, "⚽"),
    Action.DISALLOWED_GOAL: "🚫",
    Action.PENALTY_AWARDED: "🎯",
    Action.PENALTY_MISS: "❌",
    Action.RED_CARD: "🟥",
    Action.YELLOW_CARD: "🟨",
}


def classify(learned: Path, request: Request) -> Reply:
    attachment = request.attachment
    lines = read_transcript(attachment.text if attachment else request.text_of("text"))
    if attachment and not lines:
        raise RefusalError(f"“{attachment.name}” has no commentary in it.")
    if not lines:
        raise UsageError("Give me a line of commentary, paste a match’s worth or attach a file.")
    classifier = Classifier.load(learned)
    if len(lines) == 1:
        return line_reply(lines[0], classifier.verdicts([lines[0].text])[0])
    return timeline_reply(build_timeline(lines, classifier), len(lines))


def line_reply(line: CommentaryLine, verdict: Classification) -> Reply:
    action = verdict.action
    answer = f"**{_name(action)}**"
    if action is Action.OTHER:
        answer += ": no action on the pitch that I know"
    doubt = f"I am {percent(verdict.chance)} sure"
    if verdict.chance < SURE:
        doubt += f"; my next guess is {_name(verdict.runner_up).lower()}"
    return Reply(
        f"{answer}. {doubt}.\n“{plain(clip(line.text, QUOTE_LENGTH))}”",
        data={
            "action": action,
            "group": action.group,
            "chance": round(verdict.chance, 3),
            "minute": str(line.minute) if line.minute else None,
        },
    )


def timeline_reply(timeline: Timeline, lines: int) -> Reply:
    counts = timeline.counts
    commonest = sorted(counts, key=lambda action: (action is Action.OTHER, -counts[action], action))
    tally = " · ".join(f"{_name(action)} {counts[action]:,}" for action in commonest)
    return Reply(
        "\n".join([_summary(timeline, lines), "", *_key_rows(timeline.key_events)]),
        title="The match in brief",
        fields=[Field("Counts", tally)] if tally else [],
        footer="Read from the words, never from scorelines, so a count can be off.",
        data={
            "lines": lines,
            "goals": timeline.goals,
            "counts": {action: counts[action] for action in commonest},
            "timeline": [_event_data(event) for event in timeline.key_events],
            "shoot_out": [_event_data(event) for event in timeline.shoot_out],
        },
    )


def _summary(timeline: Timeline, lines: int) -> str:
    counts = timeline.counts
    others = [counted(counts[action], action) for action in HEADLINE_ACTIONS if counts[action]]
    goals = counted(timeline.goals, "goal") if timeline.goals else "no goals"
    summary = f"In {counted(lines, 'line')} I found {listed([f'**{goals}**', *others])}."
    if kicks := timeline.shoot_out:
        scored = sum(kick.action in GOALS for kick in kicks)
        summary += f" Then came a shoot-out, with {scored} of {counted(len(kicks), 'kick')} scored."
    return summary


def _key_rows(events: Sequence[CommentaryEvent]) -> list[str]:
    """When there are too many, bookings give way first and goals last."""

    def rank(place: int) -> tuple[bool, bool]:
        return events[place].action is Action.YELLOW_CARD, events[place].action not in GOALS

    shown = sorted(sorted(range(len(events)), key=rank)[:MOST_SHOWN])
    rows = [_row(events[place]) for place in shown]
    if hidden := len(events) - len(shown):
        rows.append(f"…and {counted(hidden, 'more key event')}.")
    return rows


def _row(event: CommentaryEvent) -> str:
    label = f"{event.minute or ''} {_name(event.action)}".strip()
    return f"{ICONS[event.action]} **{label}** · {plain(clip(event.text, EVENT_LENGTH))}"


def _event_data(event: CommentaryEvent) -> dict[str, object]:
    minute = str(event.minute) if event.minute else None
    return {"minute": minute, "action": event.action, "text": event.text}


def _name(action: Action) -> str:
    return NAMES.get(action, action).capitalize()


def classify_command(learned: Path) -> Command:
    return Command(
        "classify",
        partial(classify, learned),
        Section.SIMULATIONS,
        "Name the action in a line of commentary, or sum up a whole match’s.",
        usage="<text, or attach a file>",
        examples=["classify Son curls it into the top corner!", "classify romero booked again"],
        details=(
            "One line gets one of 23 actions, from goal to throw in. Paste several lines, or "
            f"attach text, CSV, JSON or a saved web page (up to 1 MB and {MOST_LINES:,} lines, "
            "oldest or newest first), for a timeline of the key events and a count of each action. "
            "I read English only."
        ),
        options=[
            Option("text", "A line of commentary, or several"),
            Option("file", "A commentary of up to 1 MB", kind=Kind.FILE),
        ],
        cooldown=Cooldown(uses=10, seconds=30),
    )
