"""Pictures: a small drawing kit on Pillow, and one module for each picture."""
