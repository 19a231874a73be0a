"""Talking to people: commands, pictures, subscriptions, Discord and the terminal."""
