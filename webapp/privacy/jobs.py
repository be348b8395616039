"""What a withdrawal does to a project's jobs."""

import shutil
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db.models import F
from django.utils import timezone
from msgspec import json

from webapp.corpus.selection import Selection, categories
from webapp.importing.clearing import forget_uploads
from webapp.jobs.models import UNFINISHED, JobState
from webapp.projects.models import Project

_ERASED = "The details were removed when a document was withdrawn."


def restart(project: Project, *, but: Collection[int]) -> None:
    """A running job has texts in its memory. Once it loses its lease, it can store none of them."""
    now = timezone.now()
    unfinished = project.jobs.filter(state__in=UNFINISHED).exclude(pk__in=but)
    unfinished.filter(inline=True).update(state=JobState.CANCELLED, finished=now)
    unfinished.filter(state=JobState.RUNNING).update(attempt=F("attempt") + 1)
    unfinished.update(state=JobState.QUEUED, due=now)


def end_those_naming(project: Project, metadata: Iterable[Mapping[str, Any]]) -> None:
    """Once documents with this metadata are gone. A filter that chose only them names a person.

    Each kind of job has its filter in another place, so the options are searched as text.
    """
    held = {pair for meta in metadata for pair in categories(meta).items()}
    for job in project.jobs.filter(state=JobState.QUEUED).exclude(options=""):
        options = job.options.encode()
        named = (pair for pair in held if all(json.encode(word) in options for word in pair))
        if not all(Selection(*pair).narrow(project.documents.all()).exists() for pair in named):
            job.state, job.error, job.finished = JobState.FAILED, _ERASED, timezone.now()
            job.save(update_fields=["state", "error", "finished"])


def forget_results(project: Project) -> None:
    """Any report may quote the text, any options name the patient, and any file hold either."""
    forget_uploads(project.pk)
    ended = project.jobs.exclude(state__in=UNFINISHED)
    ended.exclude(error="").update(error=_ERASED)
    ended.update(options="", result="", cursor="")
    for job in ended.only("pk"):
        shutil.rmtree(job.folder, ignore_errors=True)
