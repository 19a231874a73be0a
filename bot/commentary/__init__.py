"""What the bot says about commentary that it has been given."""
