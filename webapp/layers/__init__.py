"""Each author's work on each document, whether edited or imported."""
