"""Commands for agreement and adjudication."""

import click

from annotator.agreement import ModeScore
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
from webapp.review.agreement import between, between_annotators
from webapp.review.counting import AgreementReport
from webapp.review.queries import uncounted

_FATES = ("kept", "merged", "dropped", "open")


@click.command()
@click.argument("project")
@click.option("--layers", nargs=2, metavar="A B", help="[default: every pair of annotators]")
@json_option
def agreement(project: str, layers: tuple[str, str] | None, as_json: bool) -> None:
    """Measure agreement in the seven modes."""
    found = find_project(project)
    if not layers and uncounted(found).exists():
        run_job(found, JobKind.AGREEMENT, None, AgreementReport)
    result = between(found, *layers) if layers else between_annotators(found)
    print_notes([f"{id}: too many overlaps to compare" for id in result.not_compared])
    if as_json:
        return print_json(result)
    if not result.pairs:
        click.echo("No shared documents: agreement needs some that two annotators submitted.")
    for pair in result.pairs:
        _print_modes(f"{pair.a} (a) and {pair.b} (b)", pair.documents, pair.modes)
    if len(result.pairs) > 1:
        _print_modes("Mean of the pairs", result.documents, result.modes)
    return None


def _print_modes(title: str, documents: int, modes: dict[str, ModeScore]) -> None:
    click.echo(f"{title}, on {counted(documents, 'document')}")
    print_table(
        ["Mode", "a", "b", "Matched", "Micro F1", "Macro F1"],
        [(name, m.a, m.b, m.matched, m.micro_f1, m.macro_f1) for name, m in modes.items()],
    )


@click.command()
@click.argument("project")
@click.option("--dry-run", is_flag=True, help="Say what the rules would do, and store nothing.")
@json_option
def adjudicate(project: str, dry_run: bool, as_json: bool) -> None:
    """Merge the annotators' layers into gold, by rule."""
    options = AdjudicationOptions(dry_run)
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


COMMANDS = (agreement, adjudicate)
