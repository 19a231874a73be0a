"""What a message means: the match that it asks about, and its what-ifs."""
