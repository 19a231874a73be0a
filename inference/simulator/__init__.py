"""Chevtsov's simulator: a match as a Markov chain, and that match in words."""
