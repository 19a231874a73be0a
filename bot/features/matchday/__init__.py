"""Subscriptions, the posts that each match brings, and the record of what we said."""
