"""Searching, finding inconsistent labels, and exploring journeys."""

from collections.abc import Iterator
from typing import Any, get_args

import click

from annotator.errors import InputError
from annotator.folding import Match
from webapp.cli.terminal import (
    counted,
    find_project,
    json_option,
    one_line,
    print_json,
    print_lines,
    where_option,
)
from webapp.layers.models import GOLD
from webapp.projects.access import operator_access
from webapp.rest.checking import from_strings
from webapp.search import consistency as consistent
from webapp.search import indexing, journeys, payloads, searching

_project = click.argument("project_name", metavar="PROJECT")
_layer = click.option("--layer", default=GOLD, show_default=True, metavar="NAME")


@click.command()
@_project
@click.argument("text", default="")
@click.option("--match", type=click.Choice(get_args(Match)), help="By default, anywhere.")
@click.option("--meta", metavar="WORDS", help="In the id or the metadata.")
@where_option
@click.option("--layer", metavar="NAME", help="Only items of this layer.")
@click.option("--label", help="An entity's label.")
@click.option("--relation", help="A relation's label.")
@click.option("--phrase", metavar="WORDS", help="In the marked words.")
@click.option("--note", metavar="WORDS", help="In an item's notes.")
@click.option("--noted", is_flag=True, help="Items with any note.")
@click.option("--flagged", is_flag=True, help="Items with a flag.")
@click.option("--limit", type=click.IntRange(1), default=25, show_default=True, help="Documents.")
@json_option
def search(
    project_name: str, where: tuple[str, str] | None, limit: int, as_json: bool, **given: Any
) -> None:
    """Find documents by their text, metadata and annotations. TEXT is taken as it is typed."""
    access = operator_access(find_project(project_name))
    given["field"], given["value"] = where or (None, None)
    query = from_strings(given, payloads.SearchQuery)
    found = searching.search(access, query)
    while found.next is not None and len(found.hits) < limit:
        query.after = found.next
        page = searching.search(access, query)
        found.hits, found.next = found.hits + page.hits, page.next
    if len(found.hits) > limit:
        found.hits, found.next = found.hits[:limit], found.hits[limit - 1].document
    if as_json:
        print_json(found)
        return
    total = "More than " * found.more_than_total + counted(found.total, "document")
    shown = f"; these are the first {len(found.hits):,}" * (found.next is not None)
    print_lines([*(line for hit in found.hits for line in _hit(hit)), f"{total}{shown}."])


@click.command()
@_project
@_layer
@click.option("--unmarked", is_flag=True, help="Phrases that are marked here and not there.")
@click.option("--containing", metavar="WORDS", help="Only phrases that hold these words.")
@click.option("--label", help="Only phrases that have this label somewhere.")
@click.option("--skip", type=click.IntRange(0), help="Start after so many phrases.")
@json_option
def consistency(project_name: str, as_json: bool, **given: Any) -> None:
    """List the phrases that a layer labels in different ways. `twinmark fix` mends gold."""
    access = operator_access(find_project(project_name))
    found = consistent.inconsistencies(access, from_strings(given, payloads.ConsistencyQuery))
    if as_json:
        print_json(found)
        return
    lines = []
    for each in found.phrases:
        ways = [f"{way.label} {way.count:,}" for way in each.ways]
        ways += [f"unmarked {each.unmarked:,}"] if each.unmarked else []
        lines.append(f"{each.phrase}: {', '.join(ways)}")
    read = f" in the first {found.first_documents:,} documents" if found.first_documents else ""
    more = "" if found.next is None else f" For more, add --skip {found.next}."
    print_lines([*lines, f"{counted(found.total, 'phrase')}{read}.{more}"])


@click.command()
@_project
@click.argument("phrases", metavar="PHRASE...", nargs=-1, required=True)
@_layer
@click.option("--top", type=click.IntRange(1, journeys.MAX_STOPS), default=10, show_default=True)
@click.option("--posts", is_flag=True, help="Quote the first documents behind each count.")
@json_option
def explore(
    project_name: str, phrases: tuple[str, ...], layer: str, top: int, posts: bool, as_json: bool
) -> None:
    """Count what a phrase treats, causes and affects. Several phrases count as one."""
    access = operator_access(find_project(project_name))
    asked = {"phrases": phrases, "layer": layer}
    found = journeys.journey(access, from_strings(asked, payloads.JourneyQuery))
    for branch in found.branches:
        del branch.stops[top:]
    if as_json:
        print_json(found)
        return
    if not found.branches:
        like = journeys.completions(access, payloads.CompletionQuery(layer=layer, text=phrases[0]))
        advice = f" Try {', '.join(each.phrase for each in like.phrases)}." * bool(like.phrases)
        raise InputError(f"The layer {layer} links nothing to {', '.join(phrases)}.{advice}")
    centre, lines = " / ".join(found.phrases), []
    for branch in found.branches:
        start, end = (centre, "…") if branch.outgoing else ("…", centre)
        lines.append(f"{start} {branch.relation} {end} ({counted(branch.documents, 'document')})")
        for stop in branch.stops:
            lines.append(f"  {stop.documents:>5,}  {stop.text}")
            if posts:
                query = payloads.PostsQuery(
                    layer=layer,
                    phrases=found.phrases,
                    relation=branch.relation,
                    outgoing=branch.outgoing,
                    other=stop.phrase,
                )
                sources = journeys.posts(access, query).sources
                lines += [f"           {s.name}: {one_line(s.pieces)}" for s in sources]
        if more := branch.total - len(branch.stops):
            lines.append(f"         and {more:,} more")
    print_lines(lines)


@click.command()
@_project
def reindex(project_name: str) -> None:
    """Build the indexes of texts and layers from nothing. They otherwise follow by themselves."""
    project = find_project(project_name)
    indexing.rebuild(project=project)
    click.echo(f"Indexed {counted(project.documents.count(), 'document')}, with their layers.")


def _hit(hit: payloads.Hit) -> Iterator[str]:
    yield f"{hit.name}: {one_line(hit.text.pieces)}" if hit.text else hit.name
    for entry in hit.meta:
        yield f"  {one_line(entry)}"
    for item in hit.items:
        what = f"{item.label} ({', '.join(item.layers)}){', flagged' * item.flagged}"
        yield f"  {what}: {one_line(item.pieces)}"
        for note in item.notes:
            yield f"    Note: {' '.join(note.split())}"
    if hit.more_items:
        yield f"  and {hit.more_items:,} more"


COMMANDS = (search, consistency, explore, reindex)
