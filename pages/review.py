from pages.parts.navigation import heading

heading("review")
