"""Judges, each answering a wording about one dialog."""
