"""The Python examples and names in 0.1.0's docs, with their imports as written there."""

import inspect

import numpy as np
import pytest

from inference import Predictor
from inference.commentary.classifier import Classifier
from inference.commentary.timeline import build_timeline
from inference.commentary.transcript import read_transcript
from inference.forecast import Plan
from inference.nations.ratings import Nations
from inference.nations.worldcup import simulate_world_cup
from inference.simulator.contest import club_contest
from inference.simulator.match import Simulator
from inference.simulator.parameters import load_parameters
from inference.simulator.story import tell
from tests.released.recordings import unpack
from training.fetch import Fetcher
from training.history import load_history
from training.nations.fit import refit
from training.roles import fit_segmenter


@pytest.fixture
def forecast():
    return Predictor.load().predict("Tottenham", "Everton")


def test_a_forecast(forecast):
    outcome = forecast.outcome
    assert outcome.win + outcome.draw + outcome.loss == pytest.approx(1)
    assert sum(map(int, forecast.club.lineup.formation.split("-"))) == 10
    assert 0.02 < forecast.grid.chance_of(2, 1) < 0.15


def test_a_forecast_takes_a_venue_and_plans():
    predictor = Predictor.load()
    home, away = (predictor.predict("Arsenal", "Chelsea", venue=each) for each in ("home", "away"))
    assert home.outcome.win > away.outcome.win

    saka = next(player for player in predictor.squad("Arsenal") if player.name == "Saka")
    palmer = next(player for player in predictor.squad("Chelsea") if player.name == "Palmer")
    shape = type(home.club.lineup.formation)("3-5-2")
    what_if = predictor.predict(
        "Arsenal",
        "Chelsea",
        plan=Plan(starters=frozenset({saka.code}), formation=shape),
        opponent_plan=Plan(absent=frozenset({palmer.code})),
    )
    assert what_if.club.lineup.formation == "3-5-2"
    assert saka in [pick.player for pick in what_if.club.lineup.picks]
    assert palmer not in [pick.player for pick in what_if.opponent.lineup.picks]


def test_load_takes_a_path_or_reads_the_environment(tmp_path, monkeypatch):
    home = unpack("data-folder", tmp_path)
    assert "Duncombe" in [player.name for player in Predictor.load(home).squad("Arsenal")]
    monkeypatch.setenv("TOUCHLINE_HOME", str(home))
    assert "Duncombe" in [player.name for player in Predictor.load().squad("Arsenal")]


def test_a_simulation(forecast):
    simulator = Simulator(club_contest(forecast), load_parameters())
    outcome = simulator.engine.run_many(20_000, np.random.default_rng(0)).grid.outcome
    assert outcome == pytest.approx(forecast.outcome, abs=0.05)
    lines = [(line.incident.clock, line.text) for line in tell(simulator.play(seed=7), seed=7)]
    assert len(lines) > 20
    assert all(str(clock) and text for clock, text in lines)


def test_nations():
    nations = Nations.load()
    win, draw, loss = nations.grid("Spain", "Holland").outcome
    assert (win + draw + loss, win > loss) == (pytest.approx(1), True)
    chances = list(simulate_world_cup(nations, 2022).prospect("Morocco").chances.values())
    assert chances == sorted(chances, reverse=True)
    assert 0 < chances[-1] < 0.02


def test_refitting_nations():
    """The example itself would download the results, so this one is stopped at that point."""
    inspect.signature(Fetcher).bind(mirror=None, offline=False)
    inspect.signature(Nations.load().save).bind()
    with (
        Fetcher(mirror=None, offline=True) as fetcher,
        pytest.raises(Exception, match="TOUCHLINE_OFFLINE"),
    ):
        refit(fetcher, retune=True).save()


def test_the_classifier():
    actions = Classifier.load().classify(["son scores!", "Romero is booked for diving"])
    assert [f"{type(each).__name__}.{each.name}" for each in actions] == [
        "Action.GOAL",
        "Action.YELLOW_CARD",
    ]


def test_a_transcript_becomes_a_timeline():
    lines = read_transcript("23' Son scores!\n1' Kick-off")
    events = build_timeline(lines, Classifier.load()).events
    assert [(str(each.minute), each.action.name) for each in events][-1] == ("23'", "GOAL")


def test_the_warehouse_gives_a_history_to_which_roles_are_fitted(invented_warehouse):
    history = load_history(invented_warehouse)
    assert {match.season for match in history.matches} == {2022, 2023, 2024, 2025, 2026}
    inspect.signature(fit_segmenter).bind(history, seed=0)  # Fitting has tests of its own.
