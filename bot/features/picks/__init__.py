"""Beat the bot: each server’s prediction league, of scores and of starting XIs."""
