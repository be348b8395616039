"""Commands that move a corpus in and out, and count it."""

from pathlib import Path

import click

from annotator.errors import InputError
from annotator.formats import READERS, WRITERS
from annotator.schema import INFERRED, Schema
from annotator.schemas import BUILT_IN, built_in, parse_schema
from webapp import startup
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
from webapp.layers.discarding import remove_imported
from webapp.layers.importing import ImportOptions, ImportReport, project_on_trial
from webapp.layers.models import GOLD
from webapp.layers.queries import find_author, statistics
from webapp.releases.exporting import ExportOptions, ExportReport


@click.command("import")
@click.argument("project")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--layer", metavar="NAME", help="Whose annotations these are.  [default: gold]")
@click.option("--schema", metavar="bear|n2c2|inferred|FILE", help="For a new project.")
@click.option("--format", type=click.Choice(list(READERS)), help="Recognised if left out.")
@click.option("--replace", is_flag=True, help="Replace work that was done in the app, too.")
@click.option("--suggestions", is_flag=True, help="The layer is a model's output.")
@click.option("--documents-only", is_flag=True, help="Leave all annotations out.")
@click.option("--round", metavar="NAME", help="The round that these documents belong to.")
@json_option
def import_(
    project: str,
    paths: tuple[str, ...],
    layer: str | None,
    schema: str | None,
    format: str | None,
    replace: bool,
    suggestions: bool,
    documents_only: bool,
    round: str | None,
    as_json: bool,
) -> None:
    """Import files, folders or zip archives. Creates the project if it is new."""
    chosen = _schema(schema) if schema else None
    options = ImportOptions(
        list(paths), layer, format, chosen, replace, suggestions, documents_only, round
    )
    startup.migrate()
    with project_on_trial(project) as found:
        report = run_job(found, JobKind.IMPORT, options, ImportReport)
    if as_json:
        return print_json(report)
    print_notes(report.notes, report.note_count)
    click.echo(f"Read {counted(report.documents, 'document')}, {report.new_documents:,} new.")
    if report.layer:
        click.echo(
            f"Layer {report.layer}: {counted(report.entities, 'entity', 'entities')} and "
            f"{counted(report.relations, 'relation')} ({report.invalid_relations:,} invalid); "
            f"new on {counted(report.new_layers, 'document')}, "
            f"replaced on {report.replaced_layers:,}."
        )
    return None


def _schema(name: str) -> Schema:
    if name in BUILT_IN:
        return built_in(name)
    if name == INFERRED.name:
        return INFERRED
    if not Path(name).is_file():
        raise InputError(f"{name}: no such file. The built-in schemas are {', '.join(BUILT_IN)}.")
    return parse_schema(Path(name).read_bytes(), name)


@click.command()
@click.argument("project")
@click.option("--layer", metavar="NAME", default=GOLD, show_default=True)
@json_option
def stats(project: str, layer: str, as_json: bool) -> None:
    """Count a layer's entities and relations."""
    counts = statistics(find_project(project), layer)
    if as_json:
        return print_json(counts)
    click.echo(
        f"{counted(counts.documents, 'document')}. In the layer {layer}, "
        f"{counts.documents_with_entities:,} have entities and "
        f"{counts.documents_with_relations:,} have relations; "
        f"{counted(counts.invalid_relations, 'invalid relation')}."
    )
    for heading, labels in ("Entity", counts.entities), ("Relation", counts.relations):
        if labels:
            print_table([heading, "Count"], [*labels.items(), ("All", sum(labels.values()))])
    return None


@click.command()
@click.argument("project")
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--format", type=click.Choice(list(WRITERS)), required=True)
@click.option("--layer", metavar="NAME", default=GOLD, show_default=True)
@json_option
def export(project: str, out: Path, format: str, layer: str, as_json: bool) -> None:
    """Write a layer to OUT: a new or empty folder for brat, a file for the others."""
    found, options = find_project(project), ExportOptions(format, layer, str(out))
    report = run_job(found, JobKind.EXPORT, options, ExportReport)
    if as_json:
        return print_json(report)
    print_notes(report.notes, report.note_count)
    click.echo(f"Wrote {counted(report.documents, 'document')} to {out}.")
    if report.without_layer:
        click.echo(f"Left out {counted(report.without_layer, 'document')} without that layer.")
    if report.open_questions:
        click.echo(f"Left out {counted(report.open_questions, 'open question')}.")
    if report.stale:
        click.echo(f"Gold is stale on {counted(report.stale, 'document')}; adjudicate again.")
    return None


@click.command()
@click.argument("project")
@click.argument("layer")
@click.confirmation_option(prompt="Remove this layer wherever it is as an import left it?")
def unimport(project: str, layer: str) -> None:
    """Remove an imported layer. Its documents, and work done in the app, stay."""
    removed = remove_imported(author=find_author(find_project(project), layer))
    click.echo(f"Removed the layer from {counted(removed, 'document')}.")


COMMANDS = (import_, unimport, stats, export)
