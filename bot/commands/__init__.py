"""One module for each command, which it offers as `COMMAND` (or several, as `COMMANDS`)."""
