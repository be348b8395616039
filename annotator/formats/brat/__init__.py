"""brat's standoff format: a `.txt` and an `.ann` file for each document, and configuration."""
