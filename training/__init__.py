"""From the outside world to a bundle: sources, warehouse, fitting and evaluation."""
