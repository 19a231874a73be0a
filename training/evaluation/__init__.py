"""Backtests: how the forecasts would have done, beside their baselines."""
