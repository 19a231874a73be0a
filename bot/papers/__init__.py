"""Runs `touchline paper`, and draws its plots."""
