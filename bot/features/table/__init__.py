"""`!table`: the standings, and where each club is heading."""
