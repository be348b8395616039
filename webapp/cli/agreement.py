"""The command that measures agreement."""

import click

from annotator.agreement import ModeScore
from webapp.agreement.counting import AgreementReport
from webapp.agreement.queries import between, between_annotators, uncounted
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


COMMANDS = (agreement,)
