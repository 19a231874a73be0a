"""The walk, its marks and its measures, on the invented league."""

import csv

import numpy as np
import pytest
from typer.testing import CliRunner

from bot.cli import app
from training.evaluation import measures
from training.evaluation.walk import key, walk, walk_with_late_odds


def test_late_odds_hide_the_last_week_and_nothing_else(invented_history):
    timely, late = (
        {key(match): state.ratings.strength[match.home.club] for state, match in kickoffs}
        for kickoffs in (walk(invented_history, 2025), walk_with_late_odds(invented_history, 2025))
    )
    assert list(timely) == list(late)
    assert 0 < np.abs(np.subtract(list(timely.values()), list(late.values()))).mean() < 0.1


def test_evaluate_prints_its_tables_and_writes_every_forecast(
    synced_home, tmp_path, monkeypatch, quick_fits
):
    monkeypatch.setattr("training.evaluation.backtest.has_peer", lambda: False)
    arguments = ["evaluate", "--season", "2025", "--predictions", "out.csv", "--plot", "out.png"]
    result = CliRunner().invoke(app, arguments, env={"COLUMNS": "200"})
    assert result.exit_code == 0, result.output
    assert "Outcome RPS, odds a week late" in result.output
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert len(rows) == 56
    for row in rows:
        total = sum(float(row[f"p_{each}"]) for each in ("home", "draw", "away"))
        assert total == pytest.approx(1, abs=1e-5)
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_measures_give_the_textbook_values():
    outcomes, results = np.array([[0.5, 0.3, 0.2], [1, 0, 0]]), np.array([1, 2])
    assert measures.ranked_probability(outcomes, results) == pytest.approx([0.145, 1])
    confidence, hits = np.array([0.95, 0.95, 0.55, 0.55]), np.array([1.0, 0, 1, 0])
    assert measures.calibration_error(confidence, hits) == pytest.approx(0.25)
    low, high = measures.paired_interval(np.tile([0.0, 2], 200), np.random.default_rng(0))
    assert (low, high) == pytest.approx((0.9, 1.1), abs=0.02)
