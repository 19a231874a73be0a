"""Keeps the data and the model fresh, and says how they stand."""
