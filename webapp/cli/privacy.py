"""The audit log, a document's history, and withdrawing documents."""

import click
import msgspec

from annotator.errors import InputError
from webapp import startup
from webapp.audit.models import Action
from webapp.audit.queries import AuditQuery, AuditRow, entries
from webapp.audit.recording import OPERATOR
from webapp.cli.terminal import (
    counted,
    find_project,
    json_option,
    print_json,
    print_lines,
    where_option,
)
from webapp.privacy import withdrawing
from webapp.privacy.history import Moment
from webapp.privacy.history import history as history_of
from webapp.privacy.withdrawing import Withdrawal
from webapp.projects.access import operator_access

_TIME = "%Y-%m-%d %H:%M:%S UTC"


@click.command()
@click.argument("project", required=False)
@click.option("--person", help="Who did it.")
@click.option("--action", type=click.Choice(Action.values))
@click.option("--document", metavar="ID")
@click.option("--account", metavar="USERNAME", help="Whose account was changed.")
@json_option
def audit(
    project: str | None,
    person: str | None,
    action: Action | None,
    document: str | None,
    account: str | None,
    as_json: bool,
) -> None:
    """List who viewed, changed and exported what. Without a PROJECT, who changed accounts."""
    if project is None:
        startup.migrate()
    where = None if project is None else find_project(project)
    found = entries(where, AuditQuery(person, action, document, account))
    rows = map(AuditRow.of, found.iterator())
    if as_json:
        click.echo(msgspec.json.encode(list(rows)))
    else:
        print_lines(
            f"{row.created:{_TIME}}  {row.person} {row.action}: {row.subject}  "
            f"{row.document or row.account}"
            for row in rows
        )


@click.command()
@click.argument("project")
@click.argument("document", metavar="ID")
@json_option
def history(project: str, document: str, as_json: bool) -> None:
    """List the steps that made a document's submitted layers."""
    access = operator_access(find_project(project, document=document))
    row = access.project.documents.filter(name=document).first()
    if row is None:
        raise InputError(f"The project has no document with the id {document}.")
    found = history_of(access, row)
    if as_json:
        print_json(found)
        return
    for timeline in found.timelines:
        print_lines([timeline.layer, *map(_line, timeline.moments)])


def _line(moment: Moment) -> str:
    if moment.created is None:
        return f"  {moment.title}"
    return f"  {moment.title} ({moment.person or OPERATOR}, {moment.created:{_TIME}})"


@click.command()
@click.argument("project")
@click.argument("documents", metavar="[ID]...", nargs=-1)
@where_option
@click.option("--keep-copies", is_flag=True, help="Leave other documents with the same text.")
@click.option("--yes", is_flag=True, help="Do it. Without this, it only says what would go.")
@json_option
def withdraw(
    project: str,
    documents: tuple[str, ...],
    where: tuple[str, str] | None,
    keep_copies: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Remove documents, and everything that holds their text, for good."""
    access = operator_access(find_project(project))
    field, value = where or (None, None)
    wanted = Withdrawal(list(documents), field, value, keep_copies)
    if yes:
        report = withdrawing.withdraw(access=access, wanted=wanted)
    else:
        report = withdrawing.preview(access.project, wanted)
    if as_json:
        print_json(report)
        return
    total = len(report.documents) + len(report.copies)
    what = f"{counted(total, 'document')} and {counted(report.layers, 'layer')}"
    print_lines([f"Withdrew {what}." if yes else f"With --yes, this withdraws {what}."])
    print_lines(f"{name} is among them, as it has the same text." for name in report.copies)
    print_lines(f"The model {name} learned from them. Train it again." for name in report.models)
    print_lines(f"The release {name} held them. Tell who has a copy." for name in report.releases)


COMMANDS = (audit, history, withdraw)
