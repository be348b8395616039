"""Reading stored releases, and giving them up when one of their documents is withdrawn."""

import zipfile
from bisect import bisect_left
from collections.abc import Collection
from typing import IO

from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.text import slugify

from annotator.adjudication.identity import digest
from annotator.errors import InputError
from annotator.releases.manifest import TABLES
from webapp import stored
from webapp.layers import standings
from webapp.layers.models import AuthorKind
from webapp.projects.models import Project
from webapp.releases.models import Release, folder_of
from webapp.releases.payloads import ReleaseList, ReleaseSummary
from webapp.releases.readiness import obstacles
from webapp.review.models import Adjudication


def releases(project: Project) -> QuerySet[Release]:
    """Newest first."""
    return project.releases.select_related("user").defer("held", "contents").order_by("-pk")


def listing(project: Project) -> ReleaseList:
    made = list(releases(project))
    now = stamp(project) if made else None
    current = [each.pk for each in made if each.stamp == now and not each.withdrawn]
    return ReleaseList(list(map(ReleaseSummary.of, made)), current, list(obstacles(project)))


def stamp(project: Project) -> str:
    """Different after a change to the documents, finished work, gold, schema or guideline."""
    # Someone who has only opened the editor is an author too, and changes nothing.
    authors = project.authors.exclude(kind=AuthorKind.MODEL).filter(standing__changes__gt=0)
    state = (
        standings.stamp(project, list(authors.order_by("pk").values_list("pk", flat=True))),
        # Finishing and reopening change a document's version, though not its gold.
        Adjudication.objects.filter(project=project).aggregate(Sum("version")),
        project.schema_json,
        project.guidelines.count(),
    )
    return digest(str(state))


def find_release(project: Project, name: str) -> Release:
    if found := releases(project).filter(name=name.strip()).first():
        return found
    names = ", ".join(releases(project).values_list("name", flat=True))
    known = f"Its releases are {names}." if names else "`twinmark release` makes one."
    raise InputError(f"The project {project.name} has no release called {name}. {known}")


def file_name(release: Release) -> str:
    """Of the download. A version keeps its dots."""
    words = [slugify(part, allow_unicode=True) for part in release.name.split(".")]
    return f"release-{'.'.join(filter(None, words)) or release.pk}.zip"


def open_archive(release: Release) -> IO[bytes]:
    if release.withdrawn:
        raise InputError(
            f"The release {release.name} held a document that was withdrawn, so its files were "
            "deleted. Make a new release."
        )
    try:
        return release.file.open("rb")
    except FileNotFoundError:
        raise InputError(
            f"The archive of {release.name} is missing from the server. Restore a backup, or if "
            "nothing has changed, make the release again with the same name and choices."
        ) from None


def table_file(release: Release, name: str) -> bytes:
    with open_archive(release) as file, zipfile.ZipFile(file) as archive:
        names = [
            each.removeprefix(TABLES) for each in archive.namelist() if each.startswith(TABLES)
        ]
        if name not in names:
            raise InputError(f"The files are {', '.join(names)}, not {name!r}.")
        return archive.read(TABLES + name)


def holding(project: Project, documents: Collection[int]) -> list[Release]:
    """Those that held any of the documents. Copies of one that is withdrawn may still be about."""
    keys = sorted(documents)
    return [
        release
        for release in project.releases.defer("contents").order_by("pk")
        if any(
            bisect_left(keys, first) < bisect_left(keys, last + 1)
            for first, last in stored.decode(release.held, list[tuple[int, int]])
        )
    ]


def forget(project: Project, documents: Collection[int]) -> None:
    """In the transaction that withdraws the documents."""
    standing = project.releases.filter(withdrawn=None)
    lost = [release.pk for release in holding(project, documents)]
    standing.filter(pk__in=lost).update(withdrawn=timezone.now(), contents="")
    # By what stays, so that a file whose job died before its row was stored goes too.
    kept = {release.file for release in standing.only("pk", "project")}
    for file in set(folder_of(project.pk).glob("*")) - kept:
        file.unlink()
