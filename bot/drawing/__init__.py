"""A small drawing kit on Pillow, with which each feature makes its pictures."""
