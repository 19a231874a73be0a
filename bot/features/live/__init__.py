"""Matches as they are played: the poller, `!scores`, and the posts of live subscriptions."""
