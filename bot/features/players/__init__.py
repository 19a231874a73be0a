"""`!player` and `!roles`."""
