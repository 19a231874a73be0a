"""`!accuracy`: how good the forecasts are, from the serving bundle's own backtest."""

from collections.abc import Mapping

from bot.messages.command import Command, Section
from bot.messages.errors import RefusalError
from bot.messages.reply import Field, Reply
from bot.messages.request import Request
from inference.backtest import Comparison
from inference.seasons import season_name

VERDICTS = {1: "clearly ahead of", 0: "too close to call against", -1: "clearly behind"}
RIVALS = {"rps": "Dixon-Coles, the standard open model", "rps_market": "the bookmakers"}
MEASURES = {
    "formation": "**Formation** right {ours} of the time",
    "formation_named": "**Formation**, given the eleven names, {ours}",
    "style": "**Style** right {ours} of the time",
    "possession": "**Possession** out by {ours} points on average",
    "starters": "**Starters** named: {ours} of 11",
}


def accuracy(request: Request) -> Reply:
    from bot.pictures.calibration import draw_calibration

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


def _outcomes(rows: Mapping[str, Comparison]) -> str:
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


def _tactic(row: Comparison, text: str) -> str:
    return (
        f"{text.format(ours=row.show(row.ours))} (“{row.baseline_name}”: {row.show(row.baseline)})"
    )


COMMAND = Command(
    "accuracy",
    accuracy,
    Section.FORECASTS,
    "How often my forecasts have been right, beside the alternatives.",
    examples=["accuracy"],
    details="The figures come from a backtest that ships with the model.",
)
