"""Match commentary: reading it, and naming the action that each line describes."""
