"""Pulling traces from Langfuse, and sending results back as scores."""
