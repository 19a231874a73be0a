"""Position segmentation (Lee & Jung): from players’ statistics to roles."""
