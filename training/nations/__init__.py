"""Rates national teams from their results, and measures the ratings on five World Cups."""
