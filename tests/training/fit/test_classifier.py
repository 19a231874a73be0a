import math

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from inference.commentary.actions import Action
from inference.commentary.classifier import Classifier
from training.fit.classifier import bootstrap_draws, fit_classifier
from training.papers.commentary.baseline import (
    copy_to_balance,
    fit_baseline,
    learning_curve,
    mutual_information,
)
from training.papers.commentary.scoring import MIN_LINES, score
from training.sources.commentary import corpus
from training.sources.commentary.examples import Example, split

CHOSEN = (Action.GOAL, Action.SHOT, Action.YELLOW_CARD, Action.CORNER_KICK)
EXAMPLES = [line for line in corpus.read_phrases().training if line.action in CHOSEN][::3]
LINES = ["Okoro scores!", "Okoro shoots wide", "Okoro is booked", "corner to Harbour"]


def test_a_fitted_classifier_survives_saving_and_holds_no_words(tmp_path):
    stored = fit_classifier(EXAMPLES).to_bytes()
    (tmp_path / "weights").write_bytes(stored)
    assert Classifier.read(tmp_path / "weights").classify(LINES) == list(CHOSEN)
    assert b"corner" not in stored


def test_the_papers_classifier_learns_too():
    assert fit_baseline(EXAMPLES).classify(LINES) == list(CHOSEN)


def test_the_papers_folds_flatter_it():
    fullest = learning_curve(EXAMPLES)[-1]
    assert fullest.training_error < fullest.random_error < fullest.match_error


def test_mutual_information_follows_the_papers_listing():
    x = np.array([1, 1, 0, 0, 1, 0, 0])
    y = np.array(list("aaabbcc"))
    expected = 0
    for value in (0, 1):
        p_x = (sum(x == value) + 1) / (7 + 2)
        for action in "abc":
            p_y = (sum(y == action) + 1) / (7 + 3)
            joint = p_x * (sum(y[x == value] == action) + 1) / (sum(x == value) + 3)
            expected += joint * math.log(joint / (p_x * p_y))
    assert mutual_information(csr_matrix(x[:, None]), y) == pytest.approx([expected])


def test_balancing_by_copies_and_by_the_bootstrap():
    actions = np.array([0] * 100 + [1] * 4)
    assert np.bincount(actions[copy_to_balance(actions)]).tolist() == [100, 100]
    common, rare = np.bincount(actions, bootstrap_draws(actions, np.random.default_rng(0)))
    assert common / rare == pytest.approx(math.sqrt(100 / 4), rel=0.01)


def test_a_test_line_seen_under_other_names_is_dropped():
    seen = Example.of("a", "Attempt saved. Jan de Wit (Harbour 04) shoots low.", Action.SHOT)
    repeat = Example.of("b", "Attempt saved. Émile N'Dour (Fenwick) shoots low.", Action.SHOT)
    new = Example.of("b", "Attempt saved. Okoro (Fenwick) shoots high.", Action.SHOT)
    parts = split([seen], [repeat, new, new])
    assert (parts.test, parts.written) == ((new,), {Action.SHOT: 2})


def test_macro_f1_leaves_out_rare_actions():
    actions = [Action.SHOT] * MIN_LINES + [Action.GOAL] * 5
    scores = score([Example("a", "", "", action) for action in actions], [Action.SHOT] * 25)
    assert (scores.accuracy, scores.macro_f1) == pytest.approx((0.8, 2 * 0.8 / 1.8))
