"""Joins the sources' rows into one account of each player, squad, fixture and match."""
