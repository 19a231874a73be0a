"""What a message asks for, judged from its words once the names in it are masked."""
