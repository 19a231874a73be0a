"""Holds the shipped classifier to the figures in docs/papers.md."""

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.papers.plots import draw_euro
from inference.commentary.classifier import SHIPPED, Classifier
from training.fetch import Fetcher
from training.papers.commentary import scoring
from training.papers.commentary.findings import map_euro
from training.sources.commentary.corpus import read_corpus, read_phrases

CLASSIFIER = Classifier.load()


@pytest.fixture(scope="module")
def fetcher(mirror):
    with Fetcher(str(mirror), False) as opened:
        yield opened


@pytest.fixture(scope="module")
def corpus(fetcher):
    return read_corpus(fetcher)


def test_macro_f1_on_each_source(corpus):
    assert scoring.score_classifier(CLASSIFIER.classify, corpus.espn.test).macro_f1 >= 0.995
    assert scoring.score_classifier(CLASSIFIER.classify, corpus.unisoccer.test).macro_f1 >= 0.877


def test_how_fans_type():
    fans = read_phrases().test
    assert scoring.score_classifier(CLASSIFIER.classify, fans).accuracy >= 0.967


def test_scoring_again_is_a_goal():
    assert CLASSIFIER.classify(["son scores again"]) == ["goal"]


def test_goals_in_the_premier_league(fetcher):
    matches = scoring.read_played_matches(fetcher)
    assert scoring.count_goals(scoring.by_pattern, matches) == scoring.GoalCount(133, 171, 41, 58)
    count = scoring.count_goals(scoring.by_timeline(CLASSIFIER), matches)
    assert count.counted == pytest.approx(171, rel=0.02)
    assert count.exact_matches >= 49


def test_no_test_match_is_trained_on(corpus):
    for split in (corpus.espn, corpus.unisoccer):
        assert not {line.match for line in split.training} & {line.match for line in split.test}
    assert len({line.match for line in corpus.reporters}) == 103 - 58


def test_the_euro_map_marks_spains_seven_matches(fetcher):
    euro = map_euro(fetcher, CLASSIFIER)
    assert len(euro.matches) == 51
    assert sum(match.champions_opponent is not None for match in euro.matches) == 7
    assert draw_euro(euro).data.startswith(b"\x89PNG")


def test_learn_rebuilds_what_ships(corpus, mirror, tmp_path, monkeypatch):
    monkeypatch.delenv("TOUCHLINE_OFFLINE")
    monkeypatch.setenv("TOUCHLINE_MIRROR", str(mirror))
    result = CliRunner().invoke(app, ["learn", "classifier", "--out", str(tmp_path)])
    assert result.exit_code == 0
    lines = [line.text for line in corpus.reporters]
    refitted = Classifier.read(tmp_path / SHIPPED.name).classify(lines)
    same = sum(a is b for a, b in zip(refitted, CLASSIFIER.classify(lines), strict=True))
    assert same >= 0.995 * len(lines)
