"""Noticing trouble, and telling people of it."""
