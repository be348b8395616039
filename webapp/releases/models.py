from pathlib import Path

from django.db import models

from webapp import home
from webapp.accounts.models import User
from webapp.projects.models import Project


def folder_of(project: int) -> Path:
    """Backups hold hard links to its files, so a file is replaced or deleted, never rewritten."""
    return home.folder("releases") / str(project)


class Release(models.Model):
    """A frozen version of the corpus. After a withdrawal only the record of it is left."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases", db_index=False)
    name = models.CharField(max_length=100)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    withdrawn = models.DateTimeField(null=True)
    has_text = models.BooleanField()
    documents = models.PositiveIntegerField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    pseudonyms = models.JSONField()
    """By the author's key. Later releases use the same, and no route shows them."""
    held = models.TextField()
    """The keys of its documents, as the first and the last of each run."""
    contents = models.TextField(blank=True)
    stamp = models.CharField(max_length=16, db_default="")
    """The state of the project that it shows."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release")]

    @property
    def file(self) -> Path:
        return folder_of(self.project_id) / f"{self.pk}.zip"
