"""Uploading, reading and excluding dialogs."""
