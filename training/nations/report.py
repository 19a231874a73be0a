"""The tables that measure the national ratings, for `touchline paper`."""

import numpy as np
from rich.table import Table

from inference.nations.ratings import Nations
from inference.nations.worldcup import simulate_world_cup
from training.evaluation.measures import paired_interval, ranked_probability
from training.fetch import Fetcher
from training.nations.backtest import Backtest, backtest
from training.nations.editions import read_editions
from training.nations.fit import TUNED
from training.nations.results import read_results

SEED = 0


def report(fetcher: Fetcher) -> list[Table]:
    tested = backtest(read_results(fetcher), read_editions(fetcher), TUNED)
    return [_against_plain_elo(tested), _by_year(tested, Nations.load())]


def _against_plain_elo(tested: Backtest) -> Table:
    title = f"RPS on {len(tested.outcomes)} World Cup matches, after extra time (lower is better)"
    columns = ("Ratings", "Knockouts", "Plain Elo", "Ours", "Difference (95% interval)")
    table = Table(*columns, title=title)
    for footing, forecasts in {"Updated": tested.updated, "Frozen": tested.frozen}.items():
        plain = ranked_probability(forecasts.plain, tested.outcomes)
        variants = {"120 minutes": forecasts.ours, "90 minutes": forecasts.ours_without_extra_time}
        for length, chances in variants.items():
            ours = ranked_probability(chances, tested.outcomes)
            low, high = paired_interval(ours - plain, np.random.default_rng(SEED))
            difference = f"{(ours - plain).mean():+.4f} ({low:+.4f} to {high:+.4f})"
            table.add_row(footing, length, f"{plain.mean():.4f}", f"{ours.mean():.4f}", difference)
    return table


def _by_year(tested: Backtest, nations: Nations) -> Table:
    columns = ("Year", "Plain Elo", "Ours", "Our favourite", "Champion", "Its rank")
    table = Table(*columns, title="Each World Cup: RPS with updated ratings, and title chances")
    plain = ranked_probability(tested.updated.plain, tested.outcomes)
    ours = ranked_probability(tested.updated.ours, tested.outcomes)
    for year in nations.world_cups:
        cup = simulate_world_cup(nations, year)
        table.add_row(
            str(year),
            *(f"{scores[tested.years == year].mean():.4f}" for scores in (plain, ours)),
            *(f"{each.team} {each.title:.0%}" for each in (cup.prospects[0], cup.champion)),
            str(cup.rank(cup.champion)),
        )
    return table
