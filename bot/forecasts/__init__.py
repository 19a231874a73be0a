"""A match as people ask for it, and a forecast as they read it."""
