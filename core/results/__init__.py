"""Dialogs and their results, as far as a viewer may see them."""
