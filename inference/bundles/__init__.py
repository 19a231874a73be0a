"""Stored models and states, and the registry that says which are served."""
