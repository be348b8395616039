"""Training models and pre-annotating with them."""
