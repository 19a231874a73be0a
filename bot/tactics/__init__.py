"""Words for the tactics room’s replies."""
