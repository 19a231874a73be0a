"""Words the answer for one line of commentary, and for a whole match's."""

from collections.abc import Sequence

from bot.messages.markup import clip, counted, listed, percent, plain
from bot.messages.reply import Field, Reply
from bot.services import Services
from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import SURE, Classifier, Verdict
from inference.commentary.timeline import Event, Timeline
from inference.commentary.transcript import Line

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


def shipped_classifier(_: Services) -> Classifier:
    return Classifier.load()


def line_reply(line: Line, verdict: Verdict) -> Reply:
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


def _key_rows(events: Sequence[Event]) -> list[str]:
    """When there are too many, bookings give way first and goals last."""

    def rank(place: int) -> tuple[bool, bool]:
        return events[place].action is Action.YELLOW_CARD, events[place].action not in GOALS

    shown = sorted(sorted(range(len(events)), key=rank)[:MOST_SHOWN])
    rows = [_row(events[place]) for place in shown]
    if hidden := len(events) - len(shown):
        rows.append(f"…and {counted(hidden, 'more key event')}.")
    return rows


def _row(event: Event) -> str:
    label = f"{event.minute or ''} {_name(event.action)}".strip()
    return f"{ICONS[event.action]} **{label}** · {plain(clip(event.text, EVENT_LENGTH))}"


def _event_data(event: Event) -> dict[str, object]:
    minute = str(event.minute) if event.minute else None
    return {"minute": minute, "action": event.action, "text": event.text}


def _name(action: Action) -> str:
    return NAMES.get(action, action).capitalize()
