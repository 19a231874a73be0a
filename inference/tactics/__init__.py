"""The tactics room: team news, set-ups, scouting reports and simulated seasons."""
