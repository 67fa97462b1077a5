"""What is missing, what it costs, and the work of filling it in."""
