"""Work that goes on unasked: the scheduler, the worker process and the failure log."""
