"""Judging new dialogs on a schedule, and raising alerts."""
