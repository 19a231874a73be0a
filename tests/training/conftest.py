"""A model that is fitted once on the invented league, just as a real one is."""

import pytest

from training.fit import model
from training.warehouse.store import WAREHOUSE


@pytest.fixture(scope="session")
def fitted(invented_history):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model, "LEAST_MATCHES", 100)  # The invented league has 56 a season.
        return model.fit_model(invented_history)


@pytest.fixture
def synced_home(invented_warehouse, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / WAREHOUSE).write_bytes(invented_warehouse.read_bytes())
    return tmp_path / "home"
