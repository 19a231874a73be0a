"""Fits the forecasting model, the commentary classifier and the match simulator."""
