"""Getting a corpus out."""
