"""The checks of `touchline doctor`."""
