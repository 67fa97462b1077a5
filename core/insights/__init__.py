"""Why criteria fail, and what to change."""
