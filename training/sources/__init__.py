"""One module for each source, which turns its files into neutral rows."""
