"""Looks after the data and the model while the bot runs."""
