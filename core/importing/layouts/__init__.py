"""Step 2: tables become drafts of dialogs, with their times. `choosing.py` is the way in."""
