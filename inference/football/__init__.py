"""Football's vocabulary: clubs, matches, formations, scores and their names."""
