"""The databases that this version cannot open. They are found before anything is written."""

from typing import NamedTuple

from webapp.backups.databases import MigrationState
from webapp.upgrading import first_tables


class Obstacle(NamedTuple):
    cause: str
    way_out: str


_LATER = Obstacle(
    "The database was written by a later version of Twinmark.",
    "Upgrade Twinmark, or restore the backup from before the upgrade.",
)
_DEVELOPMENT = Obstacle(
    "The database was written by a development version that cannot be upgraded, and is unchanged.",
    "Export its projects with that version, and import them into a new site.",
)


def obstacle(state: MigrationState) -> Obstacle | None:
    if state.unknown:
        # A later version has every migration of this one.
        return _DEVELOPMENT if state.pending else _LATER
    return _DEVELOPMENT if state.pending and first_tables.is_between_layouts() else None
