"""The command layer: a request goes in and a reply comes out, wherever it was asked."""
