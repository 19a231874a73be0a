"""Football: the league state, the models and what they forecast."""
