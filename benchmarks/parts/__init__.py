"""Each module here has a `measure(stage)` that returns its tables."""
