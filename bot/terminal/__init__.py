"""The terminal adapter: one local owner in one channel."""
