"""Which database and broker the server tests use: the embedded ones, unless these are set."""

import os

POSTGRES = os.environ.get("TWINMARK_TEST_POSTGRES")
"""A server on which tests may create databases, such as postgres://twinmark@127.0.0.1:5432."""
REDIS = os.environ.get("TWINMARK_TEST_REDIS")
"""A server that tests may wipe, such as redis://127.0.0.1:6379."""


def without_site_settings(environment):
    kept = ("TWINMARK_TEST_", "TWINMARK_BUNDLE")
    return {
        name: value
        for name, value in environment.items()
        if not name.startswith("TWINMARK_") or name.startswith(kept)
    }
