"""Reads labelled lines of commentary from every source of them."""
