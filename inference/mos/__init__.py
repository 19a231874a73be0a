"""The Multi-Output model for Soccer (Lee & Jung), in torch."""
