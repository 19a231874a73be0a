"""Plays a simulated cup tie on to its winner, where the rules need one."""

from dataclasses import replace

import numpy as np

from bot.core.reply import Field, Reply
from bot.core.scorelines import score_text, scoreline
from inference.football.knockout import play_on
from inference.football.ties import Decider
from inference.forecast import Forecast


def with_winner(reply: Reply, forecast: Forecast, score: tuple[int, int], seed: int) -> Reply:
    """`score` is after 90 minutes, with the forecast's home side first."""
    fixture, clubs = forecast.fixture, [side.club for side in forecast.sides]
    terms = fixture.tie if fixture else None
    if not (fixture and terms and terms.decider) or terms.head_start is None:
        return reply
    first_leg = (terms.first_leg or (0, 0))[:: 1 if clubs[0] == fixture.home else -1]
    total = np.add(score, first_leg)
    sentences = [f"{score_text(total.tolist())} on aggregate."] if terms.first_leg else []
    winner, after_extra_time, on_penalties = int(total.argmax()), None, False
    if total[0] == total[1]:
        extra, winner = play_on(forecast.home_grid, terms.decider, np.random.default_rng(seed))
        on_penalties = extra[0] == extra[1]
        if terms.decider is Decider.EXTRA_TIME:
            after_extra_time = np.add(score, extra).tolist()
            sentences.append(f"Extra time ends {scoreline(clubs, after_extra_time)}.")
    sentences.append(f"**{clubs[winner]} {terms.prize}**{' on penalties' * on_penalties}.")
    full_time, *others = reply.fields
    ending = {
        "winner": clubs[winner],
        "after_extra_time": after_extra_time,
        "on_penalties": on_penalties,
    }
    return replace(
        reply,
        fields=[full_time, Field(fixture.billing, " ".join(sentences)), *others],
        data={**reply.data, "tie": ending},
    )
