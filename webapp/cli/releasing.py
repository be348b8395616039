"""Freezing a version of the corpus, and getting it again."""

import shutil
from pathlib import Path

import click
import msgspec

from annotator.formats.writing.destinations import is_stream, refusals_explained, whole_file
from annotator.tables.plain import markdown
from webapp.audit.models import Action
from webapp.audit.recording import record
from webapp.cli.terminal import (
    counted,
    find_project,
    json_option,
    print_json,
    print_lines,
    print_notes,
    print_table,
    run_job,
)
from webapp.jobs.models import JobKind
from webapp.releases import keeping
from webapp.releases.exporting import check_paths
from webapp.releases.freezing import checked
from webapp.releases.models import Release
from webapp.releases.options import SEED, ExportSplit
from webapp.releases.payloads import (
    NewRelease,
    ReleaseDetail,
    ReleaseList,
    ReleaseReport,
    ReleaseSummary,
)
from webapp.releases.readiness import obstacles
from webapp.rest import checking

_out_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a copy of the zip archive here.",
)


@click.command()
@click.argument("project")
@click.argument("name")
@_out_option
@click.option("--description", default="", metavar="TEXT", help="For the data card.")
@click.option("--licence", default="", metavar="TEXT", help="For the data card.")
@click.option("--no-text", is_flag=True, help="Leave out texts, notes and free-text metadata.")
@click.option("--field", "fields", metavar="FIELD", multiple=True, help="Keep this metadata too.")
@click.option("--source-field", metavar="FIELD", help="Divides the tables. [default: source]")
@click.option("--no-split", is_flag=True, help="No train, dev and test parts.")
@click.option("--split-field", metavar="FIELD", help="Split as this metadata says.")
@click.option("--group-by", metavar="FIELD", help="Keep each of its values in one part.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), help=f"Split by it. [default: {SEED}]")
@json_option
def release(
    *,
    project: str,
    name: str,
    out: Path | None,
    description: str,
    licence: str,
    no_text: bool,
    fields: tuple[str, ...],
    source_field: str | None,
    no_split: bool,
    split_field: str | None,
    group_by: str | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Freeze the corpus as the version NAME, with its tables and a data card."""
    if sum([no_split, bool(split_field), bool(group_by) or seed is not None]) > 1:
        raise click.UsageError("Give only one of --no-split, --split-field, and a seed or group.")
    split = None if no_split else ExportSplit(split_field, group_by, SEED if seed is None else seed)
    given = NewRelease(name, description, licence, not no_text, split, source_field, list(fields))
    wanted = checking.checked(msgspec.to_builtins(given), NewRelease, strict=True)
    found = find_project(project)
    if out:
        check_paths(out, None)
    report = run_job(found, JobKind.RELEASE, checked(found, wanted), ReleaseReport)
    if out:
        _copy(keeping.find_release(found, report.name), out)
    aside = out is not None and is_stream(out)
    if as_json:
        return click.echo(msgspec.json.encode(report), err=aside)
    print_notes([*(each.message for each in obstacles(found)), *report.notes])
    outcome = "is released" if report.is_new else "came out the same as before"
    where = f"Its archive is {out}." if out else "`twinmark releases` with --out gives its archive."
    lines = f"{report.name} {outcome}: {counted(report.documents, 'document')}. {where}"
    return click.echo(f"{lines}\nSHA-256: {report.sha256}", err=aside)


@click.command("releases")
@click.argument("project")
@click.argument("name", required=False)
@_out_option
@json_option
def list_releases(project: str, name: str | None, out: Path | None, as_json: bool) -> None:
    """List the releases. With NAME, show its data card and tables, or write its archive."""
    if out and (name is None or as_json):
        raise click.UsageError("--out needs the name of a release, and prints no JSON.")
    found = find_project(project)
    if name is None:
        listed = keeping.listing(found)
        return print_json(listed) if as_json else _print_list(listed)
    chosen = keeping.find_release(found, name)
    if out:
        check_paths(out, None)
        return _copy(chosen, out)
    detail = ReleaseDetail.of(chosen)
    if as_json:
        return print_json(detail)
    if detail.contents is None:
        return print_lines([f"{chosen.name} held a document that was withdrawn, and was deleted."])
    return print_lines([detail.contents.card, *map(markdown, detail.contents.tables)])


def _copy(chosen: Release, out: Path) -> None:
    with keeping.open_archive(chosen) as archive, refusals_explained(out), whole_file(out) as file:
        shutil.copyfileobj(archive, file)
    record(chosen.project_id, None, Action.EXPORTED, keeping.file_name(chosen))


def _print_list(listed: ReleaseList) -> None:
    print_notes([each.message for each in listed.obstacles])
    if not listed.releases:
        return click.echo("Nothing has been released.")
    return print_table(
        ["Release", "Made", "Documents", "Holds", "Up to date", "SHA-256"],
        [
            (
                each.name,
                f"{each.created:%Y-%m-%d}",
                each.documents,
                _holds(each),
                "yes" if each.id in listed.current else "no",
                each.sha256[:12],
            )
            for each in listed.releases
        ],
    )


def _holds(each: ReleaseSummary) -> str:
    return "nothing: withdrawn" if each.withdrawn else "text" if each.has_text else "no text"


COMMANDS = [release, list_releases]
