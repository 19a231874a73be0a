"""What any model must get right, however few matches there are to compare it on."""

from collections.abc import Sequence

import numpy as np

from inference.model import Model
from training.evaluation.walk import Trial

HOME_WINS = (0.30, 0.60)  # The mean chance; the league's own rate is about 0.44.
DRAWS = (0.15, 0.35)
SUREST = 0.98
LEAST_SPREAD = 0.03  # The standard deviation of the chance of a home win.
MARKET_GAP = 0.12  # The mean distance from the bookmakers' chance of a home win.
POSSESSION_ERROR = 12.0  # Points; always saying 50% is out by about 10.


def broken_weights(model: Model) -> list[str]:
    is_sound = all(each.isfinite().all() for each in model.networks.state_dict().values())
    return [] if is_sound else ["some of its weights are not numbers"]


def absurdities(trials: Sequence[Trial]) -> list[str]:
    """What is plainly wrong with a run of forecasts. A chance that is NaN fails every check."""
    outcomes = np.array([each.forecast.outcome for each in trials])
    wins, draws, _ = outcomes.T
    gaps = [
        each.forecast.outcome.win - market.outcome.win
        for each in trials
        if (market := each.match.closing or each.match.pre_match)
    ]
    errors = [each.forecast.club.possession - (each.match.home.possession or 0) for each in trials]
    checks = {
        f"it expects {wins.mean():.0%} home wins": HOME_WINS[0] <= wins.mean() <= HOME_WINS[1],
        f"it expects {draws.mean():.0%} draws": DRAWS[0] <= draws.mean() <= DRAWS[1],
        "it treats a result as certain": outcomes.max() <= SUREST,
        "it says the same of every match": wins.std() >= LEAST_SPREAD,
        "its chances are far from the bookmakers’": np.abs(gaps or [0]).mean() <= MARKET_GAP,
        "its possession is far from the real thing": np.abs(errors).mean() <= POSSESSION_ERROR,
    }
    return [complaint for complaint, passes in checks.items() if not passes]
