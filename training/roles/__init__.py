"""Fitting the position segmenter."""

from training.roles.fit import fit_segmenter

__all__ = ["fit_segmenter"]
