"""Backing a site up, and restoring it."""

from pathlib import Path

import click
from django.utils import timezone

from webapp import startup
from webapp.audit.carrying import carry_log
from webapp.audit.models import Action
from webapp.audit.recording import record
from webapp.backups import keeping, restoring, saving
from webapp.cli.auditing import record_command
from webapp.privacy.withdrawing import withdraw_again
from webapp.projects.models import Project


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
def backup(folder: Path | None) -> None:
    """Copy the site to a new FOLDER, or else into its own backups. People may go on working."""
    startup.migrate()
    _record_in_each_project()
    click.echo(saving.back_up(folder))
    # Where only commands are used, no sweeper does this.
    keeping.expire(timezone.now(), spare_newest=False)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace what the site holds, after backing it up.")
def restore(folder: Path, replace: bool) -> None:
    """Put a backup in the site's place. It may come from SQLite or PostgreSQL, and go to either."""
    startup.migrate()
    previous = restoring.restore(folder, replace=replace, carry=carry_log)
    _record_in_each_project()
    record(None, None, Action.CHANGED, "twinmark restore")
    click.echo(f"Restored {folder}.")
    if previous:
        click.echo(f"What the site held before is in {previous}.")


@click.command(hidden=True)
def settle() -> None:
    """Bring the working copy of a backup up to date."""
    startup.migrate(back_up=False)
    withdraw_again()


def _record_in_each_project() -> None:
    for project in Project.objects.all():
        record_command(project)


COMMANDS = (backup, restore, settle)
