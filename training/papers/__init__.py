"""What only `touchline paper` needs: the two papers' experiments, repeated."""
