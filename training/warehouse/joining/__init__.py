"""Joins the sources' rows into one account of each player and match."""
