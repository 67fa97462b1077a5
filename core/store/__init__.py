"""Tables, migrations and queries: the only SQL, the same on SQLite and PostgreSQL."""
