"""The Python calls, small and large."""

from benchmarks.measuring import side_by_side
from benchmarks.questions import Fan
from benchmarks.stage import SEED, Stage
from benchmarks.tables import Table, seconds
from inference.analysis.tactics import advise
from inference.commentary.classifier import Classifier
from inference.predictor import Predictor
from inference.simulator.contest import club_contest
from inference.simulator.match import Simulator
from inference.simulator.parameters import load_parameters

REPEATS = 20
LINES = (1, 200, 2000)


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    predictor, classifier = Predictor.load(stage.home), Classifier.load()
    fan, now, turns = Fan(predictor, SEED), predictor.as_of, range(1 + stage.repeats(REPEATS))
    forecasts = [fan.match().forecast(predictor, now) for _ in turns]

    def predict(matchup):
        matchup.forecast(predictor, now)

    def play(forecast):
        Simulator(club_contest(forecast), load_parameters()).play(SEED)

    calls = {
        "`Predictor.load`": (turns, lambda _: Predictor.load(stage.home)),
        "`Predictor.predict`": ([fan.match() for _ in turns], predict),
        "`Predictor.predict`, two XIs": ([fan.what_if() for _ in turns], predict),
        "`advise`": (forecasts, lambda forecast: advise(predictor, forecast, now)),
        "`Simulator.play`": (forecasts, play),
    }
    for count in LINES:
        commentaries = [fan.commentary(count) for _ in turns]
        calls[f"`Classifier.classify`, {count:,} at once"] = commentaries, classifier.classify
    rows = [(name, seconds(*side_by_side(*call))) for name, call in calls.items()]
    return [Table("Python calls", ("Call", "Time"), rows)]
