"""Judges at a provider, or on a server of one's own."""
