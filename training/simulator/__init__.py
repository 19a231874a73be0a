"""Fits the match simulator, and checks it on matches that it has not seen."""
