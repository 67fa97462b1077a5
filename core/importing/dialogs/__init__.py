"""Step 4: drafts become dialogs, and those split between files or sheets are made whole."""
