"""National teams: their ratings, the goals that follow from them, and the World Cup."""
