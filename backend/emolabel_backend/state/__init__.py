"""Where the backend keeps its state: SQLite by default, Redis for several machines."""
