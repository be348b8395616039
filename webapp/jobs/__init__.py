"""Background work. The database is its record; the broker only wakes workers."""
