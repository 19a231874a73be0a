"""Decides what is served, and publishes it: updates, the gate and rollback."""
