"""`!tactics` and `!scout`."""
