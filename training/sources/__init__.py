"""One module for each source, which turns its files into the warehouse's rows."""
