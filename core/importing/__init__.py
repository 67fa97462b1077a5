"""From an export to stored dialogs. `upload.py` shows the whole pass."""
