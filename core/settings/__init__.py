"""Where data lives, and the keys that stay outside the database."""
