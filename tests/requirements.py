"""What some tests need from the machine, and what happens when it is not there."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CORPORA = Path(os.environ.get("TWINMARK_TEST_DATA", ROOT.parent / "shared" / "data"))


def missing(what, install):
    """Skip the test. In CI, which must have everything, fail it."""
    message = f"{what} is not installed: {install}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message, allow_module_level=True)


def need_program(*names, install, path=None):
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return missing(names[0], install)


def need_ml():
    if importlib.util.find_spec("flair") is None:
        missing("Flair", "pip install '.[ml]'")


def corpus(relative):
    """A public corpus. These are not ours to ship, so their absence skips even in CI."""
    path = CORPORA / relative
    if not path.exists():
        pytest.skip(f"{relative} is not under TWINMARK_TEST_DATA")
    return path
