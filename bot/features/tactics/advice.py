"""`!tactics`: the set-ups that would earn a club the most points in one match."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.command import Command, Cooldown, Section
from bot.core.markup import counted, listed, percents, plain
from bot.core.reply import Choice, Field, Picture, Reply
from bot.core.request import Request
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import ROW_HEIGHT, Axes, Cell, Column
from bot.drawing.pitch import HALF_HEIGHT, describe_lineup, draw_half
from bot.features.forecast.wording import little_known, style_name
from bot.language.matchup import MATCH_OPTIONS, MATCH_USAGE, Matchup, read_matchup
from bot.language.what_ifs import WhatIf
from inference.analysis.tactics import NEGLIGIBLE, Advice, SetUp, advise
from inference.forecast import PickedPlayer, Venue

CAPTION = 64
LEAST_RANGE = 0.15  # Points either way, so that a small gain looks small.
COLUMNS = (
    Column("Set-up", 34, "left"),
    Column("Ball", 8),
    Column("Points", 10),
    Column("", 10, "right"),
    Column("Gain, with its range", 28),
)


def tactics(request: Request) -> Reply:

    predictor = request.predictor
    matchup = read_matchup(request, predictor)
    forecast = matchup.forecast(predictor, request.now)
    advice = advise(predictor, forecast, request.now, matchup.plan, matchup.opponent_plan)
    opening = f"**{headline(advice)}**\n{_search_line(advice)}"
    set_ups = (advice.expected, *advice.options)
    reply = Reply(
        opening,
        title=f"Tactics: {matchup.club} against {matchup.opponent}",
        fields=[Field(set_up_name(each, advice), describe(each, advice)) for each in set_ups],
        footer="Points are those expected from this match, of 3; ± is my margin of error.",
        picture=draw_advice(advice),
        data=_data(advice),
        buttons=[_button(replace(matchup, venue=forecast.venue), each) for each in advice.options],
        rests_on_results=True,
    )
    caveat = (
        "I learned from what managers chose, not from experiments, so I try only well-used "
        "formations and a few changes, with everyone in a position that he plays."
    )
    notes = [caveat, *_against_forecast(advice, request.prefix), *little_known(forecast.club)]
    return replace(reply, fields=[*reply.fields, Field("Bear in mind", "\n".join(notes))])


def _search_line(advice: Advice) -> str:
    forecast = advice.forecast
    where = "at home" if forecast.venue is Venue.HOME else "away"
    assumed = "" if forecast.fixture else " (I have no date for the match)"
    return (
        f"I tried {counted(advice.lineups_tried, 'XI')} in "
        f"{counted(advice.formations_tried, 'formation')}, {where}{assumed} against "
        f"{forecast.opponent.club} in a {forecast.opponent.lineup.formation}."
    )


def _against_forecast(advice: Advice, prefix: str) -> list[str]:
    """Explains why `!predict` gives another chance of winning, if it does."""
    forecast = percents(advice.forecast.outcome)[0]
    if forecast == percents(advice.expected.outcome)[0]:
        return []
    return [
        f"Each figure is for that exact XI. `{prefix}predict` allows for others starting, "
        f"and puts the chance of winning at {forecast}."
    ]


def _button(matchup: Matchup, set_up: SetUp) -> Choice:
    lineup = set_up.lineup
    what_if = WhatIf(
        starters=tuple(pick.player for pick in lineup.picks), formation=lineup.formation
    )
    asked = matchup.with_what_if(matchup.club, what_if)
    return asked.choice(f"Forecast the {lineup.formation}", "predict")


def _data(advice: Advice) -> dict[str, object]:
    forecast = advice.forecast
    return {
        "club": forecast.club.club,
        "opponent": forecast.opponent.club,
        "venue": forecast.venue.value,
        "expected": _set_up_data(advice.expected),
        "options": [_set_up_data(set_up) for set_up in advice.options],
    }


def _set_up_data(set_up: SetUp) -> dict[str, object]:
    return {
        "formation": set_up.lineup.formation.value,
        "lineup": [
            {"name": pick.player.name, "spot": pick.slot.spot.value} for pick in set_up.lineup.picks
        ],
        "outcome": set_up.outcome._asdict(),
        "expected_points": set_up.points,
        "gain": set_up.gain,
        "margin": set_up.margin,
        "possession": set_up.possession,
        "offensive": set_up.offensive,
    }


def headline(advice: Advice) -> str:
    best = advice.best
    if not advice.options:
        return "I found no other set-up that these players can fill."
    if best.is_clearly_better:
        return f"A {set_up_name(best, advice)} looks better than the expected set-up."
    if best is not advice.expected:
        return "The best option gains a little, but less than my margin of error."
    if advice.options[0].gain < -NEGLIGIBLE:
        return "The expected set-up is the best that I found."
    return "There is nothing between the best options and the expected set-up."


def set_up_name(set_up: SetUp, advice: Advice) -> str:
    formation, changes = set_up.lineup.formation, len(set_up.incoming)
    if set_up is advice.expected:
        return f"{formation}, as expected"
    return f"{formation} with {counted(changes, 'change') if changes else 'the same XI'}"


def points_gain(set_up: SetUp, advice: Advice) -> str:
    """Between the points as they are shown, so that a reader's subtraction comes out right."""
    gain = round(round(set_up.points, 2) - round(advice.expected.points, 2), 2)
    return f"{gain:+.2f}".replace("-", "−") if gain else "0.00"


def describe(set_up: SetUp, advice: Advice) -> str:
    """Its worth, its style, and how it differs from the expected set-up."""
    margin = max(set_up.margin, 0.01)
    gain = "" if set_up is advice.expected else f" ({points_gain(set_up, advice)} ± {margin:.2f})"
    style = style_name(set_up.offensive).capitalize()
    lines = [
        f"**{set_up.points:.2f} points**{gain}, winning {percents(set_up.outcome)[0]}",
        f"{style}, with about {set_up.possession:.0f}% possession",
    ]
    changes = [f"{plain(pick.player.name)} moves to {pick.slot.spot}" for pick in set_up.moved]
    if set_up.incoming:
        arrivals = [_arrival(pick, advice) for pick in set_up.incoming]
        changes.insert(0, f"{listed(arrivals)} in for {_names(set_up.outgoing)}")
    return "\n".join(filter(None, [*lines, "; ".join(changes)]))


def _arrival(pick: PickedPlayer, advice: Advice) -> str:
    is_in_doubt = any(each.player == pick.player for each in advice.forecast.club.absentees)
    return f"{plain(pick.player.name)} ({pick.slot.spot}{', if fit' if is_in_doubt else ''})"


def _names(picks: Sequence[PickedPlayer]) -> str:
    return listed([plain(pick.player.name) for pick in picks])


def draw_advice(advice: Advice) -> Picture:
    set_ups, best = (advice.expected, *advice.options), advice.best
    table_bottom = theme.HEADING + (len(set_ups) + 1) * ROW_HEIGHT
    canvas = Canvas(table_bottom + CAPTION + HALF_HEIGHT)
    title = f"{advice.forecast.club.club} against {advice.forecast.opponent.club}"
    canvas.heading(title, headline(advice))
    rows = [_cells(set_up, advice) for set_up in set_ups]
    boxes = charts.table(canvas, theme.HEADING, COLUMNS, rows)
    reach = max(LEAST_RANGE, *(abs(set_up.gain) + set_up.margin for set_up in set_ups))
    for set_up, cells in zip(set_ups, boxes, strict=True):
        _draw_gain(canvas, cells[-1], set_up, reach)
    verdict = "No need to change" if best is advice.expected else "Worth a try"
    caption = f"{verdict}: {set_up_name(best, advice)}"
    canvas.text((theme.MARGIN, table_bottom + CAPTION / 2), caption, colour=theme.MINT, bold=True)
    notes = [
        "▲ comes in" if pick in best.incoming else "moves" if pick in best.moved else ""
        for pick in best.lineup.picks
    ]
    draw_half(canvas, best.lineup, notes)
    points = "; ".join(f"{set_up_name(each, advice)}: {each.points:.2f}" for each in set_ups)
    alt = f"{title}. {headline(advice)} Expected points: {points}. {caption}: "
    return canvas.finish("tactics", f"{alt}{describe_lineup(best.lineup)}.")


def _cells(set_up: SetUp, advice: Advice) -> list[Cell | str]:
    ink = theme.MINT if set_up is advice.best else theme.TEXT
    return [
        Cell(set_up_name(set_up, advice), ink),
        f"{set_up.possession:.0f}%",
        Cell(f"{set_up.points:.2f}", ink),
        Cell("" if set_up is advice.expected else points_gain(set_up, advice), theme.MUTED),
        "",
    ]


def _draw_gain(canvas: Canvas, box: Box, set_up: SetUp, reach: float) -> None:
    axes = Axes(box.inset(16, 0), (-reach, reach), (0, 1))
    zero = box.centre[0]
    canvas.rectangle(box._replace(left=zero - 1, right=zero + 1), theme.MUTED)
    ends = (set_up.gain - set_up.margin, set_up.gain + set_up.margin)
    charts.interval(canvas, axes, ends, set_up.gain)


TACTICS = Command(
    "tactics",
    tactics,
    Section.TACTICS,
    "The formations and XIs that would earn the most points in a match.",
    usage=MATCH_USAGE,
    examples=["tactics vs Everton", "tactics Arsenal at Chelsea without Saka against 343"],
    details=(
        "I search the formations that the fit players can fill, and compare the best with the "
        "set-up that I expect. `with`, `without` and `in` narrow the search; `against` sets the "
        "opponent’s formation. Most gains are small, and I say when they are too small to trust."
    ),
    options=MATCH_OPTIONS,
    cooldown=Cooldown(uses=5, seconds=30),
)
