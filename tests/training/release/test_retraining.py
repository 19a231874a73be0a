"""A retrain's steps, from the fit to the bundle that is served."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from inference.bundles.bundle import STARTER, Bundle
from inference.forecast.networks import Networks
from tests.support.folder import Folder
from training.fit.examples import held_out
from training.fit.networks import TrainableNetworks
from training.release import retraining
from training.release.coverage import ThinHistoryError, require_history
from training.warehouse.store import WAREHOUSE


@pytest.fixture
def folder(invented_league, invented_warehouse, tmp_path):
    folder = Folder(invented_league, tmp_path)
    folder.home.mkdir()
    shutil.copy(invented_warehouse, folder.home / WAREHOUSE)
    return folder.leave_the_starter()


@pytest.fixture
def retrain(folder, fitted, invented_history, monkeypatch):
    """Retrains with a fit that is already made."""

    def run(**changes):
        new = replace(fitted, **changes)
        monkeypatch.setattr(retraining, "fit_model", lambda history, progress: new)
        return retraining.retrain(folder.home, invented_history, lambda _: None)

    return run


def test_the_model_that_has_seen_every_match_is_served(retrain, folder, fitted):
    weights, name = fitted.model.networks.weights, "mos.anchor.bias"
    twin = replace(fitted.model, networks=Networks(weights | {name: weights[name] + 0.001}))
    verdict = retrain(twin=twin)
    serving = folder.registry.current()
    assert (verdict.promoted, serving.name) == ("0002", "0002")
    assert verdict.unseen == len(fitted.matches) // 4
    assert np.array_equal(serving.model.networks.weights[name], weights[name])
    assert serving.provenance.trained_through == fitted.matches[-1].kickoff
    assert serving.provenance.backtest == Bundle(STARTER).provenance.backtest


@pytest.mark.parametrize("broken", ["model", "twin"])
def test_a_refused_model_changes_nothing(retrain, folder, fitted, broken):
    model = replace(fitted.model, networks=TrainableNetworks().served())
    verdict = retrain(**{broken: model})
    assert "falls short" in verdict.objections[0]
    assert verdict.promoted is None
    assert folder.registry.current().name == folder.registry.bundles()[-1].name == "0001"


def test_a_model_that_cannot_be_checked_is_refused(retrain, folder, fitted):
    matches = [replace(match, closing=None, pre_match=None) for match in fitted.matches]
    verdict = retrain(matches=matches, held_out=held_out(matches))
    assert "too few matches" in verdict.objections[0]
    assert folder.registry.current().name == "0001"


def test_coverage_names_what_is_missing(invented_history):
    seasons = (2022, 2023, 2024, 2025)
    serving = replace(Bundle(STARTER).provenance, seasons=seasons, matches=224)
    require_history(invented_history, serving)
    matches = tuple(
        replace(match, home=structs.replace(match.home, appearances=()))
        if match.season < 2025
        else match
        for match in invented_history.matches
    )
    missing = "line-ups for 2022-23 to 2024-25; the players’ season statistics"
    with pytest.raises(ThinHistoryError, match=missing):
        require_history(replace(invented_history, matches=matches, player_seasons=()), serving)
