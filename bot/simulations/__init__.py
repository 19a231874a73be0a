"""Reads a request for a simulated match, and shows the match."""
