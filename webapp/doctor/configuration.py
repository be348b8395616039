"""The checks of the settings, and of the machine that the site runs on."""

import os
import shlex
import shutil
import sqlite3
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from ml import availability
from webapp import home
from webapp.assist.readiness import can_run_models
from webapp.backups import databases, saving
from webapp.doctor.findings import Cases, Check, Finding
from webapp.projects.models import Project
from webapp.upgrading.obstacles import obstacle

_MIB = 2**20
_LEAST_SPACE = 100 * _MIB
_SPARE_SPACE = 1024 * _MIB
_BACKUP_DUE = timedelta(days=2)
_SAFE_SQLITE = (3, 51, 3)
_BACKPORTS = ((3, 44, 6), (3, 50, 7))


def examine_schema() -> Finding:
    """Unless this is well, no table can be read. Nothing is created or migrated here."""
    check = Check("settings", "migrations")
    if databases.is_embedded() and not Path(connection.settings_dict["NAME"]).exists():
        return check.fault(
            f"There is no site in {home.HOME}.",
            "Set TWINMARK_HOME to the site's folder, or create one with `twinmark serve`.",
        )
    try:
        state = databases.migration_state()
    except DatabaseError as error:
        return check.fault(
            f"The database cannot be used: {str(error).strip()}",
            "Move twinmark.sqlite3* out of the home folder, and restore a backup."
            if databases.is_embedded()
            else "Start PostgreSQL, and check TWINMARK_DATABASE_URL.",
        )
    if found := obstacle(state):
        return check.fault(found.cause, found.way_out)
    if state.pending:
        return check.fault(
            f"The database is behind this version. Migrations to go: {state.pending}.",
            "Stop the site, and start it again with this version.",
        )
    return check.ok("The database is up to date.")


def examine_settings(*, with_tables: bool) -> Iterator[Finding]:
    yield _address()
    if home.HOME.exists():
        yield _permissions()
        yield _space()
    if databases.is_embedded():
        yield _sqlite()
    if with_tables:
        yield _backup()
        yield _models()


def _address() -> Finding:
    check, url = Check("settings", "address"), settings.PUBLIC_URL
    if not url:
        return check.ok("TWINMARK_URL is not set, which suits use on this machine alone.")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path or parts.query:
        return check.fault(
            f"TWINMARK_URL is {url}, under which the site cannot work.",
            "Set it to a scheme and a host with no path, such as https://twinmark.example.org.",
        )
    if parts.scheme == "http" and parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        return check.warning(
            f"{url} has no TLS, so passwords and documents cross the network in the clear.",
            "Put a TLS proxy in front of the site, and set TWINMARK_URL to its https:// address.",
        )
    return check.ok(f"People use {url}.")


def _permissions() -> Finding:
    check, folder = Check("settings", "permissions"), shlex.quote(str(home.HOME))
    if not os.access(home.HOME, os.R_OK | os.W_OK | os.X_OK):
        return check.fault(
            f"This user cannot write to {home.HOME}.",
            "Run Twinmark as the folder's owner, on a disk that is not read-only.",
        )
    # A folder that others may enter gives nothing away while all that it holds is private.
    mode = home.HOME.stat().st_mode
    exposed = Cases(sorted(_exposed()) if mode & 0o011 else ())
    if mode & 0o022 or exposed:
        what = f"read this in {home.HOME}: {exposed}" if exposed else f"write to {home.HOME}"
        return check.fault(f"Other users of the machine can {what}.", f"Run: chmod 700 {folder}")
    return check.ok(f"Only its owner can read the data in {home.HOME}.")


def _exposed() -> Iterator[str]:
    for entry in home.HOME.iterdir():
        try:
            if entry.stat().st_mode & 0o077:
                yield entry.name
        except FileNotFoundError:
            continue


def _space() -> Finding:
    check, free = Check("settings", "space"), shutil.disk_usage(home.HOME).free
    message = f"The home folder's disk has {free // _MIB:,} MiB free."
    # A backup holds a copy of the database, and a migration may rewrite its largest table.
    wanted = _SPARE_SPACE + 2 * (home.DATABASE.stat().st_size if home.DATABASE.exists() else 0)
    if free >= wanted:
        return check.ok(message)
    remedy = f"Keep {wanted // _MIB:,} MiB free. Old backups are in {home.HOME / 'backups'}."
    return (check.fault if free < _LEAST_SPACE else check.warning)(message, remedy)


def _sqlite() -> Finding:
    check, version = Check("settings", "SQLite"), sqlite3.sqlite_version_info
    name = f"SQLite {'.'.join(map(str, version))}"
    if version >= _SAFE_SQLITE or any(version[:2] == b[:2] and version >= b for b in _BACKPORTS):
        return check.ok(f"Python has {name}.")
    return check.warning(
        f"Python has {name}. Before 3.51.3 a checkpoint can, very rarely, race with a commit "
        "and damage the database, unless the system's vendor has mended that.",
        "Use a Python with a later SQLite, or PostgreSQL. Until then, keep the daily backups.",
    )


def _backup() -> Finding:
    check, last, now = Check("settings", "backup"), saving.last_backup(), timezone.now()
    message = f"The last backup is of {last:%Y-%m-%d %H:%M} UTC." if last else "There is no backup."
    if last and last > now - _BACKUP_DUE:
        return check.ok(message)
    if not Project.objects.filter(created__lt=now - _BACKUP_DUE).exists():
        return check.ok(f"{message} No project is older than two days.")
    how = (
        "A running site makes one daily, and logs why if it cannot."
        if connection.vendor == "sqlite"
        else "On PostgreSQL, schedule that command."
    )
    return check.warning(message, f"Run `twinmark backup`. {how}")


def _models() -> Finding:
    check = Check("settings", "models")
    if can_run_models():
        return check.ok("The libraries for neural models are installed.")
    return check.warning(
        "The libraries for neural models are missing, so none can be trained or run.",
        f"Where the model worker runs: {availability.INSTALL_COMMAND}",
    )
