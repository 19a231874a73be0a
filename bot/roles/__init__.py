"""The replies of `!player` and `!roles`."""
