"""The rebuildable store of football data: `tables` says what it holds, `store` keeps it."""
