"""One folder or file for each feature, with its commands, words, pictures and jobs."""
