"""Shows a simulated match: as it unfolds, and then in full."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.limits import DESCRIPTION
from bot.core.markup import percents, plain
from bot.core.reply import Call, Choice, Field, Frame, Picture, Reply
from bot.core.scorelines import score_text, scoreline
from bot.drawing.momentum import TICK_MINUTES, Mark, Momentum, draw_momentum
from bot.language.matchup import Matchup
from inference.commentary.actions import GOALS, Action
from inference.simulator.contest import Contest
from inference.simulator.incidents import Clock, Incident
from inference.simulator.match import SimulatedMatch
from inference.simulator.parameters import HALF_MINUTES
from inference.simulator.story import StoryLine

AT_ONCE = "at once"
WARNING_ROOM = 220  # Characters left for the real score, and the warning that our results are old.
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

TICKS = [Clock(*divmod(minute, HALF_MINUTES)) for minute in TICK_MINUTES]


@dataclass(frozen=True, slots=True)
class SimulationRequest:
    contest: Contest
    seed: int
    is_live: bool
    matchup: Matchup
    notes: tuple[str, ...]  # What was assumed, in Markdown.
    rests_on_results: bool = False
    state_of_play: str = ""  # Of the real match.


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
        "\n".join([*_real_match(simulation.state_of_play), _within_limit(story)]),
        title=f"Simulation: {_scoreline(match, match.score)}",
        fields=fields,
        footer=f"{DISCLAIMER} Replay it: "
        f"{prefix}simulate {simulation.matchup.words()} seed {simulation.seed}",
        picture=_chart(match, simulation.seed),
        data=_data(match, story, simulation.seed),
        buttons=[_again(simulation)],
        rests_on_results=simulation.rests_on_results,
        frames=_frames(match, story, simulation.state_of_play) if simulation.is_live else (),
    )


def _real_match(state_of_play: str) -> list[str]:
    return [f"{state_of_play} What follows is made up."] if state_of_play else []


def _again(simulation: SimulationRequest) -> Choice:
    again = simulation.matchup.choice("Play it again", "simulate")
    if simulation.is_live:
        return again
    call = Call("simulate", options={**again.call.options, "pace": AT_ONCE})
    return Choice(again.label, call, f"{again.words} {AT_ONCE}")


def _frames(match: SimulatedMatch, story: Sequence[StoryLine], state_of_play: str) -> list[Frame]:
    """All but the last whistle in equal parts, each under the score and chances of its time."""
    ends = sorted({1 + (len(story) - 2) * frame // (FRAMES - 1) for frame in range(FRAMES)})
    frames = []
    for end in ends:
        latest = story[end - 1].incident
        chances = _chances(match, match.outcome_at(latest.clock).tolist())
        lines = map(_written, story[:end][-LINES_IN_A_FRAME:])
        reply = Reply(
            "\n".join([*_real_match(state_of_play), *lines]),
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
    score = score_text(incident.score)
    if incident.action is Action.GAME_BREAK:
        return f"**{('Half', 'Full')[incident.clock.half]}-time, {score}.** {text}"
    tally = f"**{score}**" if incident.action in GOALS else ""
    return " ".join(filter(None, [f"`{incident.clock}`", ICONS.get(incident.action), text, tally]))


def _scoreline(match: SimulatedMatch, score: tuple[int, int]) -> str:
    home, away = match.contest.teams
    return scoreline((home.name, away.name), score)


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
                times.setdefault(_scorer(goal) or "", []).append(time)
        scorers = [f"{plain(name)} {', '.join(when)}".strip() for name, when in times.items()]
        if scorers:
            lines.append(f"{team.name}: {'; '.join(scorers)}")
    return "\n".join(lines)


def _scorer(goal: Incident) -> str | None:
    scorer = goal.player or goal.rival
    return scorer.name if scorer and not scorer.is_nameless else None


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
                "scorer": _scorer(goal),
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


def _chart(match: SimulatedMatch, seed: int) -> Picture:
    home, away = (team.name for team in match.contest.teams)
    marks = [
        Mark(match.time_of(each.clock), each.side, each.score if each.action in GOALS else None)
        for each in match.incidents
        if each.action in GOALS or each.action is Action.RED_CARD
    ]
    ticks = list(map(match.time_of, TICKS))
    momentum = Momentum((home, away), match.times, match.outcomes, ticks, marks)
    subtitle = "Simulation: the chance of each result, minute by minute"
    headings = _scoreline(match, match.score), subtitle
    return draw_momentum(momentum, "simulation", headings, f"Seed {seed}.")
