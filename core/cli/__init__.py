"""Commands, as thin as the pages."""
