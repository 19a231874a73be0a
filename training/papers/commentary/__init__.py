"""Chevtsov's commentary experiments, repeated on our lines."""
