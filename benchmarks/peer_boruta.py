"""Our Boruta beside BorutaPy, on each position's players: `python -m benchmarks.peer_boruta`."""

import time

import numpy as np
from boruta import BorutaPy
from sklearn.ensemble import RandomForestRegressor
from sklearn.preprocessing import minmax_scale

from bot.settings import load_settings
from inference.football.formations import Position
from training.history import stored_history
from training.roles import BORUTA_DEPTH, boruta, candidates, collect_samples, estimates, in_position

ROUNDS = TREES = 100


def peer_selection(features, target):
    """What BorutaPy confirms or leaves tentative."""
    forest = RandomForestRegressor(max_depth=BORUTA_DEPTH, max_features="sqrt")
    peer = BorutaPy(forest, n_estimators=TREES, max_iter=ROUNDS, random_state=0)
    peer.fit(features, target)
    return peer.support_ | peer.support_weak_


def main():
    samples = collect_samples(stored_history(load_settings().home))
    rng = np.random.default_rng(0)
    for position in Position:
        own = in_position(samples, position)
        scaled = minmax_scale(estimates(own)[1])
        features = scaled[:, candidates(position, scaled)]
        target = np.array([sample.possession for sample in own])
        start = time.process_time()
        ours, _ = boruta(features, target, rng)
        middle = time.process_time()
        theirs = peer_selection(features, target)
        print(
            f"{position}: {(ours == theirs).sum()} of {len(ours)} agree, "
            f"{(ours & ~theirs).sum()} kept by ours alone; "
            f"{middle - start:.1f} s against {time.process_time() - middle:.1f} s"
        )


if __name__ == "__main__":
    main()
