"""File -> rows -> layout -> dialogs."""
