"""Rates national teams from their results."""
