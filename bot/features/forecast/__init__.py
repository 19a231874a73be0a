"""`!predict` and `!accuracy`."""
