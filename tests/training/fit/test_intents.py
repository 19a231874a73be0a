"""The intent model's phrases, its fitting and its file."""

import pytest

from inference.errors import BundleError
from inference.intents.model import SHIPPED, Intent, IntentModel
from training.fit.intents import fit_intents
from training.sources import phrases as source


def test_the_packaged_model_was_fitted_on_todays_phrases():
    phrases = source.read_phrases()
    assert set(phrases.by_intent) == set(Intent)
    assert IntentModel.read(SHIPPED).words == phrases.words


def test_a_refit_reads_back_and_knows_what_it_does_not_know(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MOST_DRAWS", 6)
    monkeypatch.setattr(source, "CHATTER", 300)
    phrases = source.read_phrases()
    path = tmp_path / SHIPPED.name
    path.write_bytes(fit_intents(phrases.messages(), phrases.words).to_bytes())
    model = IntentModel.load(tmp_path)
    assert model.rows != IntentModel.read(SHIPPED).rows
    assert model.guess(["are", "{club}", "getting", "relegated"]).intent is Intent.RELEGATION
    assert model.guess(["zebra", "quux"]).intent is Intent.OTHER


def test_a_damaged_refit_names_its_remedy(tmp_path):
    (tmp_path / SHIPPED.name).write_bytes(b"junk")
    with pytest.raises(BundleError, match="delete it"):
        IntentModel.load(tmp_path)
