"""Shows a simulated match: as it unfolds, and then in full."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.core.limits import DESCRIPTION
from bot.core.markup import percents, plain
from bot.core.reply import Call, Choice, Field, Frame, Picture, Reply
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import Axes, Key
from bot.drawing.stencils import MarkerShape
from bot.language.matchup import Matchup
from inference.commentary.actions import GOALS, Action
from inference.simulator.contest import Contest
from inference.simulator.incidents import Clock, Incident
from inference.simulator.match import SimulatedMatch
from inference.simulator.story import StoryLine

AT_ONCE = "at once"
WARNING_ROOM = 120  # Characters left for the warning that our results are old.
LIVE_SECONDS = 60
FRAMES = 24
LINES_IN_A_FRAME = 8
DISCLAIMER = "A simulation: none of this happened."
ICONS = {
    **dict.fromkeys(GOALS, "⚽ **Goal!**"),
    Action.YELLOW_CARD: "🟨",
    Action.RED_CARD: "🟥",
    Action.SUBSTITUTE: "🔄",
    Action.DISALLOWED_GOAL: "🚫",
    Action.PENALTY_MISS: "❌",
}
GOAL_MARKS = {Action.PENALTY_GOAL: " (pen)", Action.OWN_GOAL: " (og)"}
STATISTICS = {
    "shots": "Shots",
    "on_target": "On target",
    "passes": "Passes",
    "corners": "Corners",
    "fouls": "Fouls",
    "offsides": "Offsides",
    "yellow_cards": "Yellow cards",
    "red_cards": "Red cards",
}

HEIGHT = 660
PLOT = Box(100, 212, theme.WIDTH - theme.MARGIN - 8, 528)
LEGEND_TOP = theme.HEADING + 16
COLUMN = 2  # Pixels.
SIDE_COLOURS = (theme.MINT, theme.CORAL)
MARKER = 22
TICKS = (Clock(0, 0), Clock(0, 15), Clock(0, 30), Clock(1, 0), Clock(1, 15), Clock(1, 30))
TICK_LABELS = ("0'", "15'", "30'", "HT", "60'", "75'")


@dataclass(frozen=True, slots=True)
class SimulationRequest:
    contest: Contest
    seed: int
    is_live: bool
    matchup: Matchup
    notes: tuple[str, ...]  # What was assumed, in Markdown.


def match_reply(
    simulation: SimulationRequest,
    match: SimulatedMatch,
    story: Sequence[StoryLine],
    notes: Sequence[str],
    prefix: str,
) -> Reply:
    home, away = match.contest.teams
    fields = [
        Field("Full time", _result(match)),
        Field(f"{home.name} v {away.name}", _statistics(match)),
        Field("Before kick-off", "\n".join([_chances(match, match.outcomes[0].tolist()), *notes])),
    ]
    return Reply(
        _within_limit(story),
        title=f"Simulation: {_scoreline(match, match.score)}",
        fields=fields,
        footer=f"{DISCLAIMER} Replay it: "
        f"{prefix}simulate {simulation.matchup.words()} seed {simulation.seed}",
        picture=draw_momentum(match, simulation.seed),
        data=_data(match, story, simulation.seed),
        buttons=[_again(simulation)],
        rests_on_results=not match.contest.is_international,
        frames=_frames(match, story) if simulation.is_live else (),
    )


def _again(simulation: SimulationRequest) -> Choice:
    again = simulation.matchup.choice("Play it again", "simulate")
    if simulation.is_live:
        return again
    call = Call("simulate", options={**again.call.options, "pace": AT_ONCE})
    return Choice(again.label, call, f"{again.words} {AT_ONCE}")


def _frames(match: SimulatedMatch, story: Sequence[StoryLine]) -> list[Frame]:
    """All but the last whistle in equal parts, each under the score and chances of its time."""
    ends = sorted({1 + (len(story) - 2) * frame // (FRAMES - 1) for frame in range(FRAMES)})
    frames = []
    for end in ends:
        latest = story[end - 1].incident
        chances = _chances(match, match.outcome_at(latest.clock).tolist())
        reply = Reply(
            "\n".join(map(_written, story[:end][-LINES_IN_A_FRAME:])),
            title=f"Simulation, {latest.clock}: {_scoreline(match, latest.score)}",
            fields=[Field("As it stands", chances)],
            footer=DISCLAIMER,
        )
        frames.append(Frame(reply, LIVE_SECONDS / len(ends)))
    return frames


def _within_limit(story: Sequence[StoryLine]) -> str:
    """The least interesting lines give way until the story fits in one message."""
    written = dict(enumerate(map(_written, story)))
    for index in sorted(written, key=lambda index: story[index].interest):
        if len("\n".join(written.values())) <= DESCRIPTION - WARNING_ROOM:
            break
        del written[index]
    return "\n".join(written.values())


def _written(line: StoryLine) -> str:
    incident, text = line.incident, plain(line.text)
    score = "{}–{}".format(*incident.score)
    if incident.action is Action.GAME_BREAK:
        return f"**{('Half', 'Full')[incident.clock.half]}-time, {score}.** {text}"
    tally = f"**{score}**" if incident.action in GOALS else ""
    return " ".join(filter(None, [f"`{incident.clock}`", ICONS.get(incident.action), text, tally]))


def _scoreline(match: SimulatedMatch, score: tuple[int, int]) -> str:
    home, away = match.contest.teams
    return f"{home.name} {score[0]}–{score[1]} {away.name}"


def _chances(match: SimulatedMatch, outcome: Sequence[float]) -> str:
    home, away = match.contest.teams
    win, draw, loss = percents(outcome)
    return f"{home.name} {win} · draw {draw} · {away.name} {loss}"


def _result(match: SimulatedMatch) -> str:
    lines = [f"**{_scoreline(match, match.score)}**"]
    for side, team in enumerate(match.contest.teams):
        times: dict[str, list[str]] = {}
        for goal in match.goals:
            if goal.side == side:
                time = f"{goal.clock}{GOAL_MARKS.get(goal.action, '')}"
                times.setdefault(_scorer(match, goal) or "", []).append(time)
        scorers = [f"{plain(name)} {', '.join(when)}".strip() for name, when in times.items()]
        if scorers:
            lines.append(f"{team.name}: {'; '.join(scorers)}")
    return "\n".join(lines)


def _scorer(match: SimulatedMatch, goal: Incident) -> str | None:
    scorer = goal.player or goal.rival
    return scorer.name if scorer and not match.contest.is_international else None


def _statistics(match: SimulatedMatch) -> str:
    possession = round(match.possession)
    rows = [(f"{possession}%", "Possession", f"{100 - possession}%")]
    for name, label in STATISTICS.items():
        home, away = (f"{getattr(side, name):.0f}" for side in match.statistics)
        rows.append((home, label, away))
    table = "\n".join(f"{home:>4} {label:^14} {away}" for home, label, away in rows)
    return f"```\n{table}\n```"


def _data(match: SimulatedMatch, story: Sequence[StoryLine], seed: int) -> dict[str, object]:
    """Pairs run home side first."""
    teams = [team.name for team in match.contest.teams]
    statistics = {
        name: [round(getattr(side, name)) for side in match.statistics] for name in STATISTICS
    }
    marks = range(0, len(match.times) - 1, len(match.times) // round(sum(match.lengths)))
    return {
        "simulation": True,
        "seed": seed,
        "teams": teams,
        "score": match.score,
        "goals": [
            {
                "minute": str(goal.clock),
                "team": teams[goal.side],
                "scorer": _scorer(match, goal),
                "action": goal.action,
            }
            for goal in match.goals
        ],
        "statistics": {
            "possession": [round(share, 1) for share in (match.possession, 100 - match.possession)],
            **statistics,
        },
        "story": [
            {
                "minute": str(line.incident.clock),
                "team": teams[line.incident.side],
                "action": line.incident.action,
                "text": line.text,
                "adapted": line.is_adapted,
            }
            for line in story
        ],
        "win_probability": [
            [round(match.times[step].item(), 1), *match.outcomes[step].round(4).tolist()]
            for step in (*marks, -1)
        ],
    }


def draw_momentum(match: SimulatedMatch, seed: int) -> Picture:
    home, away = (team.name for team in match.contest.teams)
    result = "{} {}–{} {}".format(home, *match.score, away)
    win, draw, loss = percents(match.outcomes[0].tolist())
    canvas = Canvas(HEIGHT)
    canvas.heading(result, "Simulation: the chance of each result, minute by minute")
    keys = [Key(home, theme.MINT), Key("Draw", theme.SLATE), Key(away, theme.CORAL)]
    charts.legend(canvas, (theme.MARGIN, LEGEND_TOP), keys)
    full_time = sum(match.lengths)
    axes = Axes(PLOT, (0, full_time), (0, 1))
    ticks = {match.time_of(clock): label for clock, label in zip(TICKS, TICK_LABELS, strict=True)}
    axes.draw(canvas, {**ticks, full_time: "FT"}, {0: "0%", 0.5: "50%", 1: "100%"})
    _draw_bands(canvas, match)
    _mark_incidents(canvas, axes, match)
    canvas.footer(f"Circles are goals, squares red cards. Seed {seed}.")
    alt = (
        f"Simulated match: {result}. A chart of each result’s chance through the match, from "
        f"{home} {win}, draw {draw} and {away} {loss} at kick-off."
    )
    return canvas.finish("simulation", alt)


def _draw_bands(canvas: Canvas, match: SimulatedMatch) -> None:
    """The home side's chance stands on the bottom, and the away side's hangs from the top."""
    lefts = np.arange(PLOT.left, PLOT.right, COLUMN)
    steps = np.searchsorted(match.times, np.linspace(0, match.times[-1], len(lefts)))
    canvas.rectangle(PLOT, theme.SLATE)
    for left, (win, _, loss) in zip(lefts.tolist(), match.outcomes[steps].tolist(), strict=True):
        column = PLOT._replace(left=left, right=left + COLUMN)
        canvas.rectangle(column._replace(bottom=PLOT.top + loss * PLOT.height), theme.CORAL)
        canvas.rectangle(column._replace(top=PLOT.bottom - win * PLOT.height), theme.MINT)


def _mark_incidents(canvas: Canvas, axes: Axes, match: SimulatedMatch) -> None:
    """Each goal has the new score above it, unless that would cover a later one."""
    clear_until = float(theme.WIDTH)
    for incident in reversed(match.incidents):
        x, _ = axes.point(match.time_of(incident.clock), 0)
        colour = SIDE_COLOURS[incident.side]
        if incident.action in GOALS or incident.action is Action.RED_CARD:
            canvas.rectangle(PLOT._replace(left=x - 1, right=x + 1), theme.BACKGROUND)
            shape = MarkerShape.CIRCLE if incident.action in GOALS else MarkerShape.SQUARE
            at = (x, (PLOT.bottom, PLOT.top)[incident.side])
            canvas.marker(at, MARKER + 8, theme.BACKGROUND, shape)
            canvas.marker(at, MARKER, theme.TEXT, shape)
        if incident.action in GOALS and x <= clear_until:
            score = "{}–{}".format(*incident.score)
            label = canvas.text((x, PLOT.top - 32), score, theme.SMALL, colour, align="centre")
            clear_until = label.left - label.width / 2 - charts.GAP
