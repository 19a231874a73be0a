"""The Python calls, small and large."""

from benchmarks.measuring import side_by_side
from benchmarks.questions import Fan
from benchmarks.stage import SEED, Stage
from benchmarks.tables import Table, seconds
from bot.language.matchup import Matchup
from inference.analysis.game_plan import turning_points
from inference.analysis.season import league_prospects
from inference.analysis.tactics import advise
from inference.analysis.traits import league_traits
from inference.commentary.classifier import Classifier
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import Fixture
from inference.forecast.scorers import scorer_chances
from inference.predictor import Predictor
from inference.simulator.contest import club_contest
from inference.simulator.match import Simulator
from inference.simulator.parameters import load_parameters

REPEATS = 20
ROUND = 10  # Matches.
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

    def simulate(key):
        league_prospects.__wrapped__(predictor.strength_in(key), predictor.league(key), {})

    def plan(forecast):
        turning_points(predictor.state, league_traits(predictor), forecast)

    def fixture():
        match = fan.match()
        return Fixture(predictor.season, match.club, match.opponent, None)

    rounds = [[fixture() for _ in range(ROUND)] for _ in turns]
    calls = {
        "`Predictor.load`": (turns, lambda _: Predictor.load(stage.home)),
        "`Predictor.predict`": ([fan.match() for _ in turns], predict),
        "`Predictor.predict`, two XIs": ([fan.what_if() for _ in turns], predict),
        "`Predictor.predict`, abroad": ([Matchup(*fan.abroad()) for _ in turns], predict),
        "`Predictor.grids`, a round": (rounds, lambda fixtures: predictor.grids(fixtures, now)),
        "`scorer_chances`": (forecasts, scorer_chances),
        "`turning_points`": (forecasts, plan),
        "`league_prospects`": ([PREMIER_LEAGUE.key for _ in turns], simulate),
        "`advise`": (forecasts, lambda forecast: advise(predictor, forecast, now)),
        "`Simulator.play`": (forecasts, play),
    }
    if stage.mirror:
        calls["`league_prospects`, of 24 clubs"] = ["championship" for _ in turns], simulate
    for count in LINES:
        commentaries = [fan.commentary(count) for _ in turns]
        calls[f"`Classifier.classify`, {count:,} at once"] = commentaries, classifier.classify
    rows = [(name, seconds(*side_by_side(*call))) for name, call in calls.items()]
    return [Table("Python calls", ("Call", "Time"), rows)]
