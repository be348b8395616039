"""Failures of the machine, not of what was asked: the same work can succeed later."""

import errno
import logging
import os
from enum import Enum

from django.db import Error, InterfaceError, InternalError, OperationalError


class Outage(Enum):
    """Each value is the message for users."""

    AWAY = "The database does not answer. Try again in a moment."
    BUSY = "The database is busy with other work. Try again in a moment."
    FULL = "The disk is full, or cannot be written to. Make room on the server, then try again."


_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

# By the start of SQLite's name for the error, or of PostgreSQL's SQLSTATE.
_CODES = {
    Outage.AWAY: ("08", "57P", "53300"),
    Outage.BUSY: ("40", "55P03", "57014", "SQLITE_BUSY", "SQLITE_LOCKED"),
    Outage.FULL: (
        "53100",
        "SQLITE_FULL",
        "SQLITE_IOERR_FSYNC",
        "SQLITE_IOERR_SHM",
        "SQLITE_IOERR_TRUNCATE",
        "SQLITE_IOERR_WRITE",
    ),
}


def outage_of(error: BaseException | None) -> Outage | None:
    if isinstance(error, OSError):
        return Outage.FULL if error.errno in _NO_ROOM else None
    if isinstance(error, InternalError):
        # PostgreSQL has no code for a quota or a limit on files, and only quotes the system.
        first_line = str(error).partition("\n")[0]
        return Outage.FULL if first_line.endswith(tuple(map(os.strerror, _NO_ROOM))) else None
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    if (code := code_of(error)) is None:
        return Outage.AWAY
    return next((outage for outage, starts in _CODES.items() if code.startswith(starts)), None)


def code_of(error: Error) -> str | None:
    """Unlike the message, it quotes no text. It is None if PostgreSQL never answered."""
    driver = error.__cause__
    return getattr(driver, "sqlite_errorname", None) or getattr(driver, "sqlstate", "")


def log_failure(logger: logging.Logger, what: str, error: Exception) -> None:
    """An outage is no fault of the code and repeats until it ends, so it gets no traceback."""
    if outage_of(error):
        # Further lines may quote a statement.
        logger.warning("%s: %s", what, str(error).partition("\n")[0])
    else:
        logger.error("%s", what, exc_info=error)
