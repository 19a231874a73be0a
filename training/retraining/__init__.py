"""Replaces the serving model with a newly fitted one, if it deserves it."""
