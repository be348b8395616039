"""The checks of the files that rows of the database stand for."""

from collections.abc import Iterator

from django.db import transaction

from annotator.errors import InputError
from annotator.releases.manifest import file_checksum
from ml import store
from webapp.assist.models import TrainedModel
from webapp.doctor.findings import Check, Finding
from webapp.projects.models import Project
from webapp.releases.models import Release

CHECK = Check("data", "files")


def examine_files(project: Project) -> Iterator[Finding]:
    models = project.trained_models.exclude(manifest_json="").order_by("name")
    for model in models.iterator():
        # Its row goes before its files, so one that was deleted meanwhile has none by now.
        if (finding := _model(model)) and models.filter(pk=model.pk).exists():
            yield finding
    releases = project.releases.filter(withdrawn=None).only("project", "name", "sha256")
    for release in list(releases):
        if (flaw := _flaw(release)) and _still_stands(release):
            yield CHECK.fault(
                f"The archive of the release {release.name} {flaw}.",
                f"Copy it from a backup to {release.file}.",
            )


def _model(model: TrainedModel) -> Finding | None:
    subject = f"The model {model.name}"
    if model.has_earlier_format:
        return CHECK.warning(
            f"{subject} has an earlier format, which this version cannot run.",
            "Train it again, replacing it. The suggestions that it made stay.",
        )
    try:
        store.check_whole(model.folder)
    except InputError:
        return CHECK.fault(
            f"{subject} has files that are missing or damaged.",
            f"Copy its folder from a backup to {model.folder}, or train it again.",
        )
    return None


def _flaw(release: Release) -> str | None:
    try:
        with release.file.open("rb") as file:
            return None if file_checksum(file) == release.sha256 else "has changed"
    except FileNotFoundError:
        return "is missing"


@transaction.atomic
def _still_stands(release: Release) -> bool:
    """A withdrawal deletes the archive before it commits, while it holds the project's row."""
    living = Project.objects.select_for_update().filter(pk=release.project_id).exists()
    return living and Release.objects.filter(pk=release.pk, withdrawn=None).exists()
