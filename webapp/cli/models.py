"""Commands that train, apply and score models."""

from pathlib import Path
from typing import get_args

import click
from msgspec import structs

from annotator.agreement import ModeScore
from ml import recipes
from webapp.assist import queries
from webapp.assist.preannotating import PreannotationOptions, PreannotationReport
from webapp.assist.training import TrainingOptions, TrainingReport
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
from webapp.layers.models import GOLD
from webapp.projects.access import operator_access

_SCORE_HEADINGS = ["Gold", "Predicted", "Precision", "Recall", "F1"]


@click.command()
@click.argument("project")
@click.argument("model")
@click.option(
    "--recipe",
    metavar="|".join([*recipes.BUILT_IN, "FILE"]),
    default=recipes.DEFAULT,
    show_default=True,
)
@click.option("--encoder", metavar="NAME", help="A hub name or a folder, instead of the recipe's.")
@click.option("--layer", metavar="NAME", default=GOLD, show_default=True)
@click.option("--split-field", metavar="F", help="Metadata that says train, dev or test.")
@click.option("--replace", is_flag=True, help="Replace a model of the same name.")
@json_option
def train(
    project: str,
    model: str,
    recipe: str,
    encoder: str | None,
    layer: str,
    split_field: str | None,
    replace: bool,
    as_json: bool,
) -> None:
    """Train a tagger called MODEL."""
    if recipe not in recipes.BUILT_IN and Path(recipe).is_file():
        chosen = recipes.parse_recipe(Path(recipe).read_bytes(), recipe)
    else:
        chosen = recipes.load_recipe(recipe)
    chosen = structs.replace(chosen, encoder=encoder or chosen.encoder)
    options = TrainingOptions(model, chosen, layer, split_field, replace)
    report = run_job(find_project(project), JobKind.TRAINING, options, TrainingReport)
    if as_json:
        return print_json(report)
    print_notes(report.notes)
    click.echo(f"Trained {report.model} on {counted(report.documents['train'], 'document')}.")
    parts = {"dev": report.dev, "test": report.test}
    print_table(
        ["Strict entities", *_SCORE_HEADINGS],
        [_row(name, part.modes["S1T1"]) for name, part in parts.items() if part.documents],
    )
    return None


@click.command()
@click.argument("project")
@click.argument("model")
@json_option
def preannotate(project: str, model: str, as_json: bool) -> None:
    """Write a model's predictions to the layer MODEL, which the editor shows as suggestions."""
    found = find_project(project)
    options = PreannotationOptions(queries.find_model(operator_access(found), model).pk)
    report = run_job(found, JobKind.PREANNOTATION, options, PreannotationReport)
    print_notes(
        [
            f"The schema has no label {label}: left out {counted(count, 'prediction')}."
            for label, count in report.missing_labels.items()
        ]
    )
    if as_json:
        return print_json(report)
    click.echo(
        f"Layer {report.layer}: {counted(report.entities, 'entity', 'entities')} "
        f"in {counted(report.documents, 'document')}."
    )
    if report.trained_on:
        click.echo(
            f"Annotators get no suggestions on the {report.trained_on:,} that it learned from."
        )
    if report.kept_imported:
        click.echo(f"Kept the imported layer on {counted(report.kept_imported, 'document')}.")
    return None


@click.command()
@click.argument("project")
@click.option("--layer", metavar="NAME", required=True, help="The predictions.")
@click.option("--against", metavar="NAME", default=GOLD, show_default=True)
@click.option(
    "--scorer", type=click.Choice(get_args(queries.Scorer)), default="twinmark", show_default=True
)
@json_option
def evaluate(project: str, layer: str, against: str, scorer: queries.Scorer, as_json: bool) -> None:
    """Precision, recall and F1 of one layer against another."""
    wanted = queries.EvaluationQuery(layer, against, scorer)
    result = queries.evaluate(find_project(project), wanted)
    print_notes([f"{id}: too many overlaps to compare" for id in result.not_compared])
    if result.trained_on:
        print_notes([f"The model was trained on {result.trained_on:,} of these documents."])
    if as_json:
        return print_json(result)
    if not result.documents:
        return click.echo("No shared documents.")
    click.echo(f"{layer} against {against}, on {counted(result.documents, 'document')}")
    print_table(["Mode", *_SCORE_HEADINGS], [_row(*item) for item in result.modes.items()])
    labels = result.modes["S1T1"].labels
    print_table(
        ["Entity (S1T1)", *_SCORE_HEADINGS],
        [(name, s.a, s.b, s.precision, s.recall, s.f1) for name, s in labels.items()],
    )
    return None


def _row(name: str, mode: ModeScore) -> tuple[str, int, int, *tuple[float | None, ...]]:
    return name, mode.a, mode.b, mode.precision, mode.recall, mode.micro_f1


COMMANDS = (train, preannotate, evaluate)
