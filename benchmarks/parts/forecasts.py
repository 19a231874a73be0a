"""`!predict` and the slowest other commands, none remembered, beside mplsoccer's picture."""

from collections.abc import Callable
from statistics import median

from benchmarks.asking import ask, forget_answers
from benchmarks.measuring import side_by_side, timed
from benchmarks.peer_pitch import draw_peer_forecast
from benchmarks.questions import NEED_FIXTURES, Fan, Question, titled
from benchmarks.stage import SEED, Stage
from benchmarks.tables import RATIO_COLUMNS, Table, as_long, faster
from bot.app import App
from bot.features.forecast.picture import draw_forecast
from bot.settings import load_settings

MATCHES = 30
REPEATS = 9  # Of every other command.
SLOWEST = 4
PEER = "mplsoccer’s picture"
PREDICT, ROUND, TACTICS = "predict", "predict, a round", "tactics"


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    app = App(load_settings())
    predictor, now = app.models.predictor(), app.clock()
    fan = Fan(predictor, SEED)
    kinds = fan.repertoire(app.commands)
    if not stage.mirror:
        kinds = {label: kind for label, kind in kinds.items() if label not in NEED_FIXTURES}

    def matches(count: int):
        return (fan.match().forecast(predictor, now) for _ in range(1 + stage.repeats(count)))

    def afresh(label: str) -> Callable[[object], None]:
        def work(_: object) -> None:
            forget_answers(app)
            reply = ask(app, kinds[label]())
            assert reply.ok, reply.text  # A refusal is quick, and must not pass for an answer.

        return work

    def alone(label: str) -> float:
        forget_answers(app)
        return timed(ask, app, kinds[label]())

    survey = {label: median(alone(label) for _ in range(3)) for label in kinds}
    labels = [label for label in (PREDICT, ROUND, TACTICS) if label in kinds]
    theirs, picture, *times = side_by_side(
        matches(MATCHES), draw_peer_forecast, draw_forecast, *map(afresh, labels)
    )
    took, same = dict(zip(labels, times, strict=True)), Question("predict vs Everton")
    (again,) = side_by_side(range(1 + MATCHES), lambda _: ask(app, same))
    rows = [
        faster("The pitch picture", picture, PEER, theirs),
        faster("`!predict`, not cached", took[PREDICT], PEER, theirs, 10),
        faster("`!predict`, repeated", again, PEER, theirs, 20),
        *(
            as_long(titled(label), took[label], "`!predict`, not cached", took[PREDICT], most)
            for label, most in ((ROUND, 3), (TACTICS, 5))
            if label in took
        ),
    ]
    slowest = sorted(survey, key=lambda label: -survey[label])[:SLOWEST]
    theirs, *times = side_by_side(matches(REPEATS), draw_peer_forecast, *map(afresh, slowest))
    others = [
        faster(titled(label), ours, PEER, theirs, 2)
        for ours, label in sorted(zip(times, slowest, strict=True), reverse=True)
    ]
    return [
        Table("Forecasts", RATIO_COLUMNS, rows),
        Table(f"The slowest of {len(kinds)} kinds of question, not cached", RATIO_COLUMNS, others),
    ]
