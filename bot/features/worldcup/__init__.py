"""`!worldcup`."""
