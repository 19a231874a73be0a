from typer.testing import CliRunner

from bot.cli import app
from inference.simulator.parameters import SHIPPED, load_parameters


def learn(*words):
    return CliRunner().invoke(app, ["learn", *map(str, words)])


def test_it_makes_the_folder_and_leaves_only_the_file(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("TOUCHLINE_MIRROR", str(mirror))
    path = tmp_path / "new" / SHIPPED.name
    assert learn("match", "--out", path.parent).exit_code == 0
    assert list(path.parent.iterdir()) == [path]
    assert load_parameters(path) == load_parameters()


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
