"""Step 1: bytes become tables of text. `files.py` is the way in."""
