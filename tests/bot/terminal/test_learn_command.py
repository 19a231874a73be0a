import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.terminal import training_commands
from inference.simulator.parameters import SHIPPED, MatchParameters


def learn(*words):
    return CliRunner().invoke(app, ["learn", *map(str, words)])


def test_it_makes_the_folder_and_leaves_only_the_file(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("TOUCHLINE_MIRROR", str(mirror))
    path = tmp_path / "new" / SHIPPED.name
    assert learn("match", "--out", path.parent).exit_code == 0
    assert list(path.parent.iterdir()) == [path]
    assert MatchParameters.read(path) == MatchParameters.read(SHIPPED)


def test_a_refit_that_fails_keeps_the_old_file(tmp_path):
    path = tmp_path / SHIPPED.name
    path.write_bytes(b"old")
    result = learn("match", "--out", tmp_path)
    assert result.exit_code == 1
    assert "TOUCHLINE_OFFLINE" in result.output
    assert path.read_bytes() == b"old"


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    taken = tmp_path / "taken"
    taken.touch()
    result = learn("nations", "--out", taken)
    assert result.exit_code == 1
    assert f"Could not write {taken}" in result.output


@pytest.fixture
def written(monkeypatch):
    """The paths that the simulator's refit is asked to write."""
    paths = []
    monkeypatch.setattr(
        "training.fit.simulator.refit_simulator", lambda _, path: paths.append(path)
    )
    return paths


def test_it_writes_to_the_data_folder_unless_told_otherwise(written, tmp_path):
    assert learn("match").exit_code == 0
    assert learn("match", "--packaged").exit_code == 0
    assert learn("match", "--packaged", "--out", tmp_path).exit_code == 1
    assert written == [tmp_path / "home" / "models" / "parameters.json.gz", SHIPPED]


@pytest.mark.parametrize("words", [["learn", "match", "--packaged"], ["train", "--starter"]])
def test_an_installed_package_is_never_written_to(words, written, tmp_path, monkeypatch):
    monkeypatch.setattr(training_commands, "SOURCE_ROOT", tmp_path / "site-packages")
    result = CliRunner().invoke(app, words)
    assert (result.exit_code, written) == (1, [])
    assert "source checkout" in result.output
