"""The league state: all that is known at a moment."""
