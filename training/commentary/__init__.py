"""Fits and measures the commentary classifier."""
