"""Scores for forecasts, with their sampling error."""

import numpy as np

from inference.bundles.bundle import CalibrationBin
from inference.football.scores import Floats

RESAMPLES = 2000
BINS = 10
PERFECT_FORECASTERS = 400
CONFIDENCE = 95  # Per cent.
INTERVAL_ENDS = (100 - CONFIDENCE) / 2, (100 + CONFIDENCE) / 2


def ranked_probability(outcomes: Floats, results: np.ndarray) -> Floats:
    """Each forecast's RPS; a result is 0, 1 or 2, in the order of the outcomes."""
    misses = np.cumsum(outcomes - np.eye(3)[results], axis=1)[:, :2]
    return np.asarray((misses**2).mean(axis=1))


def log_loss(outcomes: Floats, results: np.ndarray) -> Floats:
    return np.asarray(-np.log(outcomes[np.arange(len(results)), results]))


def accuracy(outcomes: Floats, results: np.ndarray) -> Floats:
    hits: Floats = (outcomes.argmax(axis=1) == results).astype(float)
    return hits


def paired_interval(differences: Floats, rng: np.random.Generator) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean; a row is one match, and NaN counts for nothing."""
    rows = differences.reshape(len(differences), -1)
    rows = rows[np.isfinite(rows).any(axis=1)]
    if not len(rows):
        return 0.0, 0.0
    totals, counts = np.nansum(rows, axis=1), np.isfinite(rows).sum(axis=1)
    draws = rng.integers(len(rows), size=(RESAMPLES, len(rows)))
    low, high = np.percentile(totals[draws].sum(axis=1) / counts[draws].sum(axis=1), INTERVAL_ENDS)
    return float(low), float(high)


def calibration_bins(confidence: Floats, hits: Floats) -> tuple[CalibrationBin, ...]:
    places = np.minimum((confidence * BINS).astype(int), BINS - 1)
    masks = (places == place for place in np.unique(places))
    return tuple(
        CalibrationBin(float(confidence[mask].mean()), float(hits[mask].mean()), int(mask.sum()))
        for mask in masks
    )


def calibration_error(confidence: Floats, hits: Floats) -> float:
    """The top-label error over ten equal bins."""
    bins = calibration_bins(confidence, hits)
    return sum(abs(each.confidence - each.accuracy) * each.count for each in bins) / len(hits)


def error_by_chance(confidence: Floats, rng: np.random.Generator) -> float:
    """The error that a perfect forecaster stays under, 19 times in 20."""
    perfect = (rng.random((PERFECT_FORECASTERS, len(confidence))) < confidence).astype(float)
    errors = [calibration_error(confidence, hits) for hits in perfect]
    return float(np.percentile(errors, CONFIDENCE))
