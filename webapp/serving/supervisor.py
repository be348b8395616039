"""Keeps a site's processes running, and leaves none behind."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

_SUPERVISED = "TWINMARK_SUPERVISED"
_GRACE_SECONDS = 3

logger = logging.getLogger(__name__)


def supervise(commands: Sequence[Sequence[str]], descriptor: int) -> None:
    """Run Twinmark commands until told to stop. They inherit the listening socket."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    children = [_start(command, descriptor) for command in commands]
    try:
        while not stop.wait(1):
            for index, child in enumerate(children):
                if (status := child.poll()) is not None:
                    name = " ".join(commands[index])
                    logger.warning("`%s` ended with status %s; starting it again", name, status)
                    _end(child, 0)
                    children[index] = _start(commands[index], descriptor)
    finally:
        for child in children:
            child.terminate()
        deadline = time.monotonic() + _GRACE_SECONDS
        for child in children:
            _end(child, deadline - time.monotonic())


def is_supervised() -> bool:
    return _SUPERVISED in os.environ


def end_with_supervisor() -> None:
    """In a child. Its standard input closes when the supervisor dies, however that happens."""
    threading.Thread(target=_await_supervisor, daemon=True).start()


def _await_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _start(command: Sequence[str], descriptor: int) -> subprocess.Popen[bytes]:
    # Without -P, a folder called `ml` in the working directory would hide ours.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "webapp", *command],
        stdin=subprocess.PIPE,
        env=os.environ | {_SUPERVISED: "1"},
        pass_fds=[descriptor] if command[0] == "web" else [],
        process_group=0,
    )


def _end(child: subprocess.Popen[bytes], patience: float) -> None:
    """An unfinished job is not lost: its lease runs out, and the sweeper hands it on."""
    with suppress(subprocess.TimeoutExpired):
        child.wait(max(0, patience))
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.communicate()
