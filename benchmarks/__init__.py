"""Speed, measured through a real site. Run `python -m benchmarks --help`."""
