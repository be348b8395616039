"""Storage, the API, jobs and the command line."""
