"""Fixing a phrase's label throughout gold, and undoing that."""

from uuid import uuid4

import click
from msgspec import Struct

from annotator.errors import InputError
from webapp.accounts.models import User
from webapp.cli.terminal import (
    counted,
    find_project,
    json_option,
    one_line,
    print_json,
    print_lines,
    print_table,
)
from webapp.projects.access import Access, access_to, operator_access
from webapp.projects.models import Project
from webapp.rest.checking import from_strings
from webapp.review import fixing, sweeping
from webapp.review.payloads.sweeps import ChosenPlace, FixList, NewFix, SweepResult
from webapp.search.payloads import FixCase, FixQuery
from webapp.search.places import preview_fix

_AS = "The adjudicator or manager whose step it is."


class FixReport(Struct):
    """`fixes` are empty for a preview. `left_alone` would cost something that was not allowed."""

    cases: list[FixCase]
    left_alone: int
    fixes: list[SweepResult]


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("phrase")
@click.option("--from", "label", metavar="LABEL", help="Its label now. Without it: where unmarked.")
@click.option("--to", metavar="LABEL", help="Its new label. Without it, the marks are removed.")
@click.option("--apply", is_flag=True, help="Change gold. Without it, this is a preview.")
@click.option("--as", "username", metavar="USERNAME", help=_AS)
@click.option("--force", is_flag=True, help="Also where relations are lost or people overruled.")
@click.option("--reason", help="Kept with the fix.")
@json_option
def fix(
    project_name: str,
    phrase: str,
    label: str | None,
    to: str | None,
    apply: bool,
    username: str | None,
    force: bool,
    reason: str | None,
    as_json: bool,
) -> None:
    """Give a phrase another label throughout gold, mark it where it is not, or unmark it."""
    project = find_project(project_name)
    access = _reviewer(project, username) if apply or username else operator_access(project)
    query = from_strings({"phrase": phrase, "label": label, "to": to}, FixQuery)
    report = FixReport([], 0, [])
    after: int | None = 0
    while after is not None:
        query.after = after
        preview = preview_fix(access, query)
        chosen = [case for case in preview.cases if force or not (case.losses or case.overrules)]
        report.cases += preview.cases
        report.left_alone += len(preview.cases) - len(chosen)
        if apply and chosen:
            cases = [ChosenPlace(case.document, case.version, case.place) for case in chosen]
            request = NewFix(uuid4(), query.to, cases, reason or "")
            report.fixes.append(fixing.fix(access=access, request=request))
        after = preview.next
    if as_json:
        print_json(report)
    else:
        print_lines(_described(report, apply))


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.option("--undo", metavar="NUMBER", type=click.IntRange(0, 2**53), multiple=True)
@click.option("--as", "username", metavar="USERNAME", help=_AS)
@json_option
def fixes(project_name: str, undo: tuple[int, ...], username: str | None, as_json: bool) -> None:
    """List the latest fixes of gold, or undo some."""
    project = find_project(project_name)
    known = project.sweeps.filter(pk__in=undo, fix__isnull=False).values_list("pk", flat=True)
    if missing := set(undo).difference(known):
        raise InputError(f"{project.name} has no fix with the number {min(missing)}.")
    for number in sorted(undo, reverse=True):
        undone = sweeping.undo(access=_reviewer(project, username), sweep=number)
        click.echo(f"Undid fix {number} in {counted(undone.documents, 'document')}.", err=as_json)
        if undone.kept:
            kept = counted(undone.kept, "document")
            click.echo(f"It stays in {kept}, where a later step rests on it.", err=as_json)
    listed = fixing.recent_fixes(project)
    if as_json:
        print_json(FixList(listed))
    elif not undo:
        rows = [(f.title, f.sweep, f.places, f.by, "undone" * f.undone) for f in listed]
        print_table(["Fix", "Number", "Places", "By", ""], rows)


def _reviewer(project: Project, username: str | None) -> Access:
    advice = f"Name an adjudicator or manager of {project.name} with --as."
    if username is None:
        raise InputError(f"Every change of gold is somebody's. {advice}")
    try:
        access = access_to(project.pk, User.objects.get(username__iexact=username))
    except (User.DoesNotExist, Project.DoesNotExist):
        access = None
    if access is None or not access.reviews:
        raise InputError(f"{username} may not change this gold. {advice}")
    return access


def _described(report: FixReport, applied: bool) -> list[str]:
    lines = []
    for case in report.cases:
        lines.append(f"{case.name}: {one_line(case.pieces)}")
        lines += [f"  Loses {loss}" for loss in case.losses]
        lines += [f"  {overruled}" for overruled in case.overrules]
    if not applied:
        places = counted(len(report.cases) - report.left_alone, "place")
        lines.append(f"This would fix {places}. To do so, add --apply and --as USERNAME.")
    else:
        lines.append(f"Fixed {counted(sum(each.decided for each in report.fixes), 'place')}.")
    if report.fixes:
        numbers = " ".join(f"--undo {each.sweep}" for each in report.fixes)
        lines.append(f"To take that back, give `twinmark fixes` {numbers}.")
    if skipped := sum(each.skipped for each in report.fixes):
        lines.append(f"Skipped, since they changed meanwhile: {skipped:,}.")
    if report.left_alone:
        lines.append(f"Left alone without --force, for what they cost: {report.left_alone:,}.")
    return lines


COMMANDS = (fix, fixes)
