"""`!simulate`."""
