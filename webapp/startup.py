"""What every entry point does before it can touch data."""

import os

import django
from dj_database_url import ParseError, UnknownSchemeError
from django.core.management import call_command

from annotator.errors import InputError
from webapp import home, logs
from webapp.backups import databases, saving
from webapp.upgrading import first_tables
from webapp.upgrading.obstacles import obstacle


def load_django() -> None:
    logs.hide_uncaught_messages()
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    try:
        django.setup()
    except (ParseError, UnknownSchemeError):
        raise InputError(
            "TWINMARK_DATABASE_URL must look like postgres://user:password@host/name, "
            "with any punctuation in the password percent-encoded."
        ) from None


def migrate(*, back_up: bool = True) -> None:
    """Create the database, or bring it up to date. An embedded one is backed up before.

    Of processes that start together, one does it and the others wait.
    """
    with home.lock("migrate"):
        home.use()
        if databases.is_embedded():
            home.reserve(home.DATABASE)
        state = databases.migration_state()
        if found := obstacle(state):
            raise InputError(f"{found.cause} {found.way_out}")
        if state.pending and state.applied:
            _upgrade(back_up=back_up)
        elif state.pending:
            call_command("migrate", verbosity=0)
        if first_tables.has_gold_waiting():
            from webapp.upgrading.first_gold import take_up

            take_up()


def _upgrade(*, back_up: bool) -> None:
    """Processes of the version before must not write to tables that change under them."""
    home.use_alone("This version must upgrade the database, and the site is in use.")
    try:
        if back_up and databases.is_embedded():
            saving.back_up()
        first_tables.reshape()
        call_command("migrate", verbosity=0)
    finally:
        home.use()
