"""The command that runs the rules."""

import click

from webapp.cli.terminal import (
    counted,
    find_project,
    json_option,
    print_json,
    print_notes,
    print_table,
    run_job,
)
from webapp.jobs.models import JobKind
from webapp.review.adjudicating import AdjudicationOptions, AdjudicationReport

_FATES = ("kept", "merged", "dropped", "open")


@click.command()
@click.argument("project")
@click.option("--dry-run", is_flag=True, help="Say what the rules would do, and store nothing.")
@json_option
def adjudicate(project: str, dry_run: bool, as_json: bool) -> None:
    """Merge the annotators' layers into gold, by rule."""
    options = AdjudicationOptions(dry_run=dry_run)
    report = run_job(find_project(project), JobKind.ADJUDICATION, options, AdjudicationReport)
    print_notes(report.not_merged)
    if as_json:
        return print_json(report)
    if report.rules:
        print_table(
            ["Rule", *map(str.capitalize, _FATES)],
            [(rule, *(fates.get(f, 0) for f in _FATES)) for rule, fates in report.rules.items()],
        )
    verb = "Would write" if dry_run else "Wrote"
    click.echo(
        f"{verb} gold for {counted(report.documents, 'document')}: "
        f"{counted(report.entities, 'entity', 'entities')}, "
        f"{counted(report.relations, 'relation')}, "
        f"{counted(report.open_questions, 'open question')}."
    )
    if report.waiting:
        click.echo(f"Waiting for a second annotator: {counted(report.waiting, 'document')}.")
    if report.imported_gold:
        click.echo(f"Kept the imported gold of {counted(report.imported_gold, 'document')}.")
    return None


COMMANDS = (adjudicate,)
