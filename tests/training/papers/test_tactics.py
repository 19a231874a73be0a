import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from bot.cli import app
from inference.football.formations import Formation
from training.papers.tactics.dataset import (
    InputChoice,
    Scheme,
    collect_games,
    encode,
    five_lines,
    make_splits,
)
from training.papers.tactics.experiment import ARCHITECTURES
from training.papers.tactics.networks import NetworkRun, train_and_predict
from training.roles import fit_segmenter
from training.warehouse.store import WAREHOUSE


@pytest.fixture(scope="module")
def games(invented_history):
    no_clusters = fit_segmenter(replace(invented_history, matches=()), seed=0)
    return collect_games(invented_history, no_clusters)


@pytest.mark.parametrize(
    ("formation", "lines"),
    [("4-2-3-1", "4-2-0-1-3"), ("3-4-3", "3-2-2-0-3"), ("5-4-1", "5-0-4-0-1")],
)
def test_formations_take_the_papers_five_lines(formation, lines):
    assert five_lines(next(each for each in Formation if each == formation)) == lines


def test_as_in_the_paper_positions_spell_out_the_formation(games):
    layouts = {(tuple(sorted(role.position for role in g.roles)), g.formation) for g in games}
    assert len(layouts) == len(dict(layouts)) > 2


def test_no_match_is_on_both_sides_of_a_split(games):
    matches, splits = np.array([game.match for game in games]), make_splits(games, seed=0)
    assert all(not set(matches[each.train]) & set(matches[each.test]) for each in splits)
    for scheme in Scheme.K_FOLD, Scheme.STRATIFIED:
        tested = np.concatenate([each.test for each in splits if each.scheme is scheme])
        assert sorted(tested) == list(range(len(games)))


def test_pre_match_inputs_hold_nothing_from_the_match_itself(games):
    changed = replace(games[-1], possession=99.0, roles=(), opponent_level="mid")
    before, after = encode(games), encode([*games[:-1], changed])
    rows = torch.tensor([[len(games) - 1]])
    for inputs, is_same in (InputChoice.PRE_MATCH, True), (InputChoice.PAPER, False):
        batches = (each.batch(torch.tensor([[inputs]]), rows) for each in (before, after))
        assert all(map(torch.equal, *batches)) is is_same


@pytest.mark.parametrize("architecture", ARCHITECTURES, ids=lambda each: each.name)
def test_each_member_learns_from_its_own_inputs_alone(games, architecture):
    """Formations are shuffled among the clubs, so only a line-up can reveal one."""
    donors = np.random.default_rng(0).permutation(len(games))
    shuffled = [
        replace(game, roles=games[donor].roles, formation=games[donor].formation)
        for game, donor in zip(games, donors, strict=True)
    ]
    dataset, split = encode(shuffled), make_splits(shuffled, seed=0)[0]
    members = [NetworkRun(InputChoice.PAPER, split), NetworkRun(InputChoice.NO_LINEUP, split)]
    answers = train_and_predict(architecture, dataset, members, 12, 0, lambda share: None)
    actual = dataset.labels[split.test, 0].numpy()
    informed, blind = ((each[:, 0] == actual).mean() for each in answers)
    assert informed > 0.9
    assert blind < 0.6


def test_the_command_prints_our_figures_beside_the_papers(invented_warehouse, tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(invented_warehouse, tmp_path / "home" / WAREHOUSE)
    result = CliRunner().invoke(app, ["paper", "roles", "tactics", "--epochs", "1"])
    assert result.exit_code == 0, result.output
    for expected in "94.97 / 83.82 / 57.82", "Elbow curves", "Confusion matrix", "What roles add":
        assert expected in result.stdout
    assert (tmp_path / "elbows.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_asks_for_a_sync_first():
    result = CliRunner().invoke(app, ["paper", "tactics"])
    assert result.exit_code == 1
    assert "touchline sync" in result.stderr
