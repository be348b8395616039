"""Keeping Python's collector of cycles out of work that makes many objects and no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """It would walk the growing results again and again, which makes linear work superlinear.

    Where threads overlap, the one that paused it resumes it, so it is never left off.
    """
    running = gc.isenabled()
    if running:
        gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()
