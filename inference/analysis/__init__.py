"""What follows from forecasts: team news, tactics, scouting, players and seasons."""
