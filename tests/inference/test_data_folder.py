"""Refitted models in the data folder take the place of the packaged ones."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest

from inference.bundles.bundle import STARTER
from inference.commentary.classifier import Classifier
from inference.data_folder import without_paths
from inference.errors import BundleError
from inference.nations import ratings
from inference.nations.ratings import Nations
from inference.simulator.parameters import load_parameters


@pytest.fixture
def models(tmp_path):
    (tmp_path / "home" / "models").mkdir(parents=True)
    return tmp_path / "home" / "models"


def test_saved_nations_are_loaded_next_and_the_package_is_left_alone(tmp_path):
    packaged = ratings.SHIPPED.read_bytes()
    for rating in (1.0, 2.0):
        replace(Nations.load(), ratings={"Utopia": rating}).save()
        assert Nations.load().ratings == {"Utopia": rating}
    assert (tmp_path / "home" / "models" / "nations.json").is_file()
    assert ratings.SHIPPED.read_bytes() == packaged
    assert "Spain" in Nations.load(tmp_path / "elsewhere").ratings


def test_refitted_match_parameters_are_preferred(models, tmp_path):
    packaged = load_parameters()
    play = msgspec.structs.replace(packaged.play, matches=1)
    msgspec.structs.replace(packaged, play=play).save(models / "parameters.json.gz")
    assert load_parameters().play.matches == load_parameters(models).play.matches == 1
    assert load_parameters(tmp_path).play.matches > 1


def test_a_refitted_classifier_is_preferred(models, tmp_path):
    packaged = Classifier.load()
    refitted = replace(packaged, bias=np.zeros_like(packaged.bias))
    (models / "classifier.safetensors").write_bytes(refitted.to_bytes())
    assert not Classifier.load().bias.any()
    assert Classifier.load(tmp_path).bias.any()


@pytest.mark.parametrize(
    ("load", "name"),
    [
        (Classifier.load, "classifier.safetensors"),
        (Nations.load, "nations.json"),
        (load_parameters, "parameters.json.gz"),
    ],
)
def test_a_damaged_refit_or_a_file_for_a_folder_is_reported_not_passed_over(models, load, name):
    (models / name).write_text("half a file")
    for folder in (models, models / name):
        with pytest.raises(BundleError, match="damaged") as raised:
            load(folder)
        assert str(models) in str(raised.value)


def test_finding_the_data_folder_loads_no_numpy(tmp_path):
    code = (
        "import sys; from inference.data_folder import default_home;"
        "print(default_home(), 'numpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == f"{tmp_path / 'home'} False"


def test_a_message_loses_the_hosts_folders_and_keeps_a_sources_address():
    home, source = Path("/data"), "github.com/main/data/teams.csv"
    missing = FileNotFoundError(2, "No such file", str(home / "current.json"))
    said = without_paths(f"{home} lacks {source} ({missing}), and {STARTER} too.", home)
    assert said.startswith(f"the data folder lacks {source} (")
    assert said.count("the data folder") == 2
    assert str(STARTER.parents[2]) not in said
