"""Talks about national teams and the World Cup."""
