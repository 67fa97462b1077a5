"""The HTTP routes: the live check, taking in dialogs, and health."""
