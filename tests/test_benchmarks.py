"""The benchmarks ask real questions, and call a miss a miss. Nothing here is timed."""

from functools import cache, lru_cache

import pytest
from cachetools import LRUCache

from benchmarks.asking import ask, forget_answers
from benchmarks.parts.soak import bytes_held, is_excused
from benchmarks.questions import MODEL_CHANGES, NEED_FIXTURES, Fan, Question
from benchmarks.tables import as_long, faster


def test_every_command_is_asked_something_that_it_answers(talk):
    app = talk.app
    repertoire = Fan(app.models.predictor(), seed=1).repertoire(app.commands)
    replies = {label: ask(app, kind()) for label, kind in repertoire.items()}
    assert {command.name for command in app.commands} - set(replies) == MODEL_CHANGES
    declined = {label for label, reply in replies.items() if not reply.ok}
    assert declined == NEED_FIXTURES


def test_a_forgotten_forecast_is_drawn_again(talk):
    first, again = (ask(talk.app, Question("predict vs Leeds")).picture for _ in range(2))
    forget_answers(talk.app)
    assert first is again is not ask(talk.app, Question("predict vs Leeds")).picture


def test_a_ratio_is_judged_against_its_target():
    assert faster("a", 1, "b", 3, target=3)[-3:] == ("3.0× faster", "3× faster", "yes")
    assert faster("a", 1, "b", 2.9, target=3)[-1] == "**no**"
    assert as_long("a", 3, "b", 2, target=1.5)[-3:] == ("1.50× as long", "at most 1.5×", "yes")
    assert as_long("a", 3.1, "b", 2, target=1.5)[-1] == "**no**"


def test_the_soak_weighs_what_is_kept_without_a_bound():
    unbounded, bounded = {1: bytes(10**6)}, LRUCache(500)
    bounded[1] = bytes(10**5)
    assert bytes_held([[unbounded, bounded]]) == pytest.approx(10**6, abs=1000)
    assert is_excused(lru_cache(500)(bytes)) and not is_excused(cache(bytes))


def test_the_soak_leaves_out_the_record_but_not_an_old_copy_of_it():
    old, new = [bytes(10**6)], [bytes(10**5)]
    assert bytes_held([new[0]], apart_from=new) == 0
    assert bytes_held([old, new], apart_from=new) == pytest.approx(10**6, abs=1000)
