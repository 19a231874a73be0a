"""Work that goes on unasked: one module for each `Duty` subclass, which it offers as `DUTY`."""
