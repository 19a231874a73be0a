"""`!accuracy`: how good the forecasts are, from the serving bundle's own backtest."""

from collections.abc import Mapping

from bot.core.command import Command, Section
from bot.core.errors import RefusalError
from bot.core.reply import Field, Picture, Reply
from bot.core.request import Request
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import Axes, Key
from bot.drawing.stencils import MarkerShape
from inference.bundles.bundle import BacktestRecord, BaselineComparison
from inference.football.seasons import season_name

VERDICTS = {1: "clearly ahead of", 0: "too close to call against", -1: "clearly behind"}
RIVALS = {"rps": "Dixon-Coles, the standard open model", "rps_market": "the bookmakers"}
MEASURES = {
    "formation": "**Formation** right {ours} of the time",
    "formation_named": "**Formation**, given the eleven names, {ours}",
    "style": "**Style** right {ours} of the time",
    "possession": "**Possession** out by {ours} points on average",
    "starters": "**Starters** named: {ours} of 11",
}

HEADS = {
    "Outcome": Key("Outcome", theme.MINT, MarkerShape.CIRCLE),
    "Formation": Key("Formation", theme.AMBER, MarkerShape.SQUARE),
    "Style": Key("Style", theme.SKY, MarkerShape.DIAMOND),
}
LEAST_COUNT = 20  # A bin with fewer forecasts is mostly noise.
TICKS = {share / 10: f"{share * 10}%" for share in range(2, 11, 2)}


def accuracy(request: Request) -> Reply:

    bundle = request.predictor.bundle
    backtest = bundle.provenance.backtest if bundle else None
    if backtest is None:
        raise RefusalError("This model has no backtest. `touchline train --backtest` makes one.")
    rows = backtest.comparisons
    hits = rows["accuracy_market"]
    first, last = season_name(backtest.seasons[0]), season_name(backtest.seasons[-1])
    return Reply(
        f"I called **{hits.show(hits.ours)}** of results; the bookmakers’ favourite won "
        f"{hits.show(hits.baseline)}. That is over {backtest.matches:,} matches from {first} to "
        f"{last}, each forecast from earlier matches only and without its own odds.",
        title="How good are my forecasts?",
        fields=[
            Field("Win, draw and loss", _outcomes(rows)),
            Field("Tactics", "\n".join(_tactic(rows[key], text) for key, text in MEASURES.items())),
        ],
        footer=f"This is a backtest. {request.prefix}record shows how my real forecasts have done.",
        picture=draw_calibration(backtest),
        data={"backtest": backtest},
    )


def _outcomes(rows: Mapping[str, BaselineComparison]) -> str:
    ours, named = rows["rps_market"], rows["rps_named"]
    lines = [
        f"My ranked probability score is **{ours.show(ours.ours)}** (lower is better), or "
        f"{named.show(named.ours)} once both XIs are known. The first is:"
    ]
    lines += [
        f"• {VERDICTS[row.lead]} {rival} ({row.show(row.baseline)})"
        for key, rival in RIVALS.items()
        if (row := rows.get(key))
    ]
    return "\n".join(lines)


def _tactic(row: BaselineComparison, text: str) -> str:
    return (
        f"{text.format(ours=row.show(row.ours))} (“{row.baseline_name}”: {row.show(row.baseline)})"
    )


def draw_calibration(backtest: BacktestRecord) -> Picture:
    canvas = Canvas(height=860)
    canvas.heading(
        "When we say 70%, is it 70%?", "Up: how often it happened. Across: what we said."
    )
    axes = Axes(Box(115, 210, theme.WIDTH - 60, 740), (0.2, 1), (0.2, 1))
    axes.draw(canvas, TICKS, TICKS)
    canvas.line([axes.point(0.2, 0.2), axes.point(1, 1)], theme.SLATE, stroke=3)
    charts.legend(canvas, (115, 165), list(HEADS.values()))
    shown = [head for head in backtest.calibrations if head.head in HEADS]
    for head in shown:
        key = HEADS[head.head]
        for each in head.bins:
            if each.count >= LEAST_COUNT:
                point = axes.point(max(each.confidence, 0.2), max(each.accuracy, 0.2))
                canvas.marker(point, 13, key.colour, key.shape)
    canvas.footer(f"{backtest.matches:,} matches. On the line is perfect.")
    errors = ", ".join(f"{head.head.lower()} {100 * head.error:.1f}" for head in shown)
    alt = f"Calibration chart. Average gap between confidence and hit rate, in points: {errors}."
    return canvas.finish("calibration", alt)


ACCURACY = Command(
    "accuracy",
    accuracy,
    Section.FORECASTS,
    "How often my forecasts have been right, beside the alternatives.",
    examples=["accuracy"],
    details="The figures come from a backtest that ships with the model.",
)
