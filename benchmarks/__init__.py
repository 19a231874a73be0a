"""Times Touchline beside its peers: `python -m benchmarks [PART]...`."""
