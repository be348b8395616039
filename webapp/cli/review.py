"""The commands that run the rules, set them, and say how far gold has got."""

import click

from annotator.adjudication import SWITCHABLE, Settings
from webapp.cli.terminal import (
    counted,
    find_project,
    json_option,
    print_json,
    print_notes,
    print_table,
    run_job,
    where_option,
)
from webapp.corpus.selection import ROUND, Selection
from webapp.jobs.models import JobKind
from webapp.projects.access import operator_access
from webapp.review import configuring, finishing
from webapp.review.adjudicating import AdjudicationOptions, AdjudicationReport
from webapp.review.queue import gold_summary

_FATES = ("kept", "merged", "changed", "dropped", "open")


@click.command()
@click.argument("project")
@click.option("--round", metavar="NAME", help="Only this round's documents.")
@where_option
@click.option("--dry-run", is_flag=True, help="Say what the rules would do, and store nothing.")
@click.option("--finish-agreed", is_flag=True, help="Then finish documents without a difference.")
@click.option("--accept-rules", is_flag=True, help="Then finish those that the rules settled.")
@click.option("--reopen-unchecked", is_flag=True, help="First take back --accept-rules.")
@json_option
def adjudicate(
    project: str,
    round: str | None,
    where: tuple[str, str] | None,
    dry_run: bool,
    finish_agreed: bool,
    accept_rules: bool,
    reopen_unchecked: bool,
    as_json: bool,
) -> None:
    """Merge the annotators' layers into gold, by rule."""
    if round is not None and where:
        raise click.UsageError("Give --round or --where, not both.")
    if dry_run and (finish_agreed or accept_rules or reopen_unchecked):
        raise click.UsageError("A dry run stores nothing, so it cannot finish or reopen documents.")
    selection = Selection(*where or ()) if round is None else Selection(ROUND, round)
    found = find_project(project)
    access = operator_access(found)
    if reopen_unchecked:
        reopened = finishing.reopen_unchecked(access=access, selection=selection)
        click.echo(f"Reopened {counted(reopened, 'document')} that the rules settled.", err=as_json)
    options = AdjudicationOptions(selection.field, selection.value, dry_run)
    report = run_job(found, JobKind.ADJUDICATION, options, AdjudicationReport)
    print_notes(report.not_merged)
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    if finish_agreed:
        finished = finishing.finish_agreed(access=access, selection=selection)
        click.echo(f"Finished {counted(finished, 'document')} without differences.", err=as_json)
    if accept_rules:
        finished = finishing.accept_rules(access=access, selection=selection)
        click.echo(f"Finished {counted(finished, 'document')} that the rules settled.", err=as_json)


@click.command()
@click.argument("project")
@click.option("--off", multiple=True, type=click.Choice(SWITCHABLE), help="Ask a person instead.")
@click.option("--on", multiple=True, type=click.Choice(SWITCHABLE), help="Let the rule decide.")
@click.option("--min-votes", type=int, metavar="N", help="Drop what fewer annotators marked.")
@json_option
def rules(
    project: str, off: tuple[str, ...], on: tuple[str, ...], min_votes: int | None, as_json: bool
) -> None:
    """Show or set the rules that `adjudicate` applies."""
    found = find_project(project)
    old = configuring.settings_of(found)
    new = Settings(
        old.off.difference(on).union(off), old.min_votes if min_votes is None else min_votes
    )
    if new != old:
        configuring.set_rules(project=found, settings=new)
    current = configuring.rule_settings(found)
    if as_json:
        return print_json(current)
    print_table(["Rule", "Is"], [(rule, "off" if rule in new.off else "on") for rule in SWITCHABLE])
    click.echo(f"An item needs {counted(new.min_votes, 'vote')}.")
    if current.outdated:
        click.echo(f"Run `twinmark adjudicate` to update {counted(current.outdated, 'document')}.")
    return None


@click.command()
@click.argument("project")
@json_option
def gold(project: str, as_json: bool) -> None:
    """Say how far adjudication has got."""
    summary = gold_summary(find_project(project))
    if as_json:
        return print_json(summary)
    print_table(
        ["Documents", "Count"],
        [
            ("All", summary.documents),
            (f"Ready for the rules{', at least' if summary.more_ready else ''}", summary.ready),
            ("With imported gold", summary.imported),
            ("Finished", summary.finished),
            ("Unfinished", summary.unfinished),
            ("  with open questions", summary.with_open_questions),
            ("  with opposite relations", summary.with_opposites),
            ("  with every difference settled", summary.ruled),
            ("  without differences", summary.agreed),
            ("Stale", summary.stale),
        ],
    )
    return None


def _print_report(report: AdjudicationReport) -> None:
    if report.rules:
        print_table(
            ["Rule", *map(str.capitalize, _FATES)],
            [(rule, *(fates.get(f, 0) for f in _FATES)) for rule, fates in report.rules.items()],
        )
    verb = "Would write" if report.dry_run else "Wrote"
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
    if report.finished:
        click.echo(f"Left {counted(report.finished, 'finished document')} alone.")


COMMANDS = (adjudicate, rules, gold)
