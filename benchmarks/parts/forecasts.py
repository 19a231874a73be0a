"""The pitch picture and a whole `!predict` beside mplsoccer, and `!tactics` beside `!predict`."""

from functools import partial

from benchmarks.asking import ask
from benchmarks.measuring import side_by_side
from benchmarks.peer_pitch import draw_peer_forecast
from benchmarks.questions import Fan, Question
from benchmarks.stage import SEED, Stage
from benchmarks.tables import RATIO_COLUMNS, Table, as_long, faster
from bot.app import App
from bot.features.forecast.picture import draw_forecast
from bot.settings import load_settings
from inference.analysis.season import league_prospects

MATCHES = 50
PEER = "mplsoccer’s picture"
TABLES = {"`!table`": "{0}", "`!table` if a result": "if {0} beat {1}"}


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    app = App(load_settings())
    predictor, now = app.models.predictor(), app.clock()
    fan, count = Fan(predictor, SEED), 1 + stage.repeats(MATCHES)

    def cases(draw):
        """Every case has a match of its own, so that none finds another's answer remembered."""
        matchups = [draw() for _ in range(count)]
        return [(matchup.words(), matchup.forecast(predictor, now)) for matchup in matchups]

    def peer(case):
        draw_peer_forecast(case[1])

    def table(words, case):
        league_prospects.cache_clear()
        answer("table", [words.format(*(side.club for side in case[1].sides))])

    def answer(command, case):
        reply = ask(app, Question(f"{command} {case[0]}"))
        assert reply.picture, reply.text  # A refusal is quick, and must not pass for an answer.

    predict, tactics = partial(answer, "predict"), partial(answer, "tactics")
    picture, theirs = side_by_side(cases(fan.match), lambda case: draw_forecast(case[1]), peer)
    rows = [faster("The pitch picture", picture, PEER, theirs, 3)]
    fresh, again, theirs = side_by_side(cases(fan.match), predict, predict, peer)
    rows.append(faster("`!predict`, not cached", fresh, PEER, theirs, 2))
    rows.append(faster("`!predict`, repeated", again, PEER, theirs, 20))
    fresh, theirs = side_by_side(cases(fan.what_if), predict, peer)
    rows.append(faster("`!predict` with two XIs, not cached", fresh, PEER, theirs, 2))
    for label, words in TABLES.items():
        fresh, theirs = side_by_side(cases(fan.match), partial(table, words), peer)
        rows.append(faster(f"{label}, not cached", fresh, PEER, theirs, 2))
    pairs = zip(cases(fan.match), cases(fan.match), strict=True)
    advice, plain = side_by_side(pairs, lambda two: tactics(two[0]), lambda two: predict(two[1]))
    rows.append(as_long("`!tactics`", advice, "`!predict`, not cached", plain, 5))
    return [Table("Forecasts", RATIO_COLUMNS, rows)]
