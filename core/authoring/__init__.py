"""Checklist files, drafting, check-up and suggested improvements."""
