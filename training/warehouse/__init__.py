"""The rebuildable store of what each source says now: syncing and joining."""
