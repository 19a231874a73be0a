"""Lee & Jung's experiment, repeated on our seasons."""
