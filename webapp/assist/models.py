from pathlib import Path

from django.db import models

from ml.store import Manifest
from webapp import home, stored
from webapp.projects.models import Project


class TrainedModel(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    name = models.CharField(max_length=100)
    layer = models.CharField(max_length=200)
    """The layer that it learned from."""
    key = models.UUIDField(unique=True)
    manifest_json = models.TextField()
    """A copy, so that lists do not depend on the folder."""
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_model_name")]

    @property
    def manifest(self) -> Manifest:
        return stored.decode(self.manifest_json, Manifest)

    @property
    def folder(self) -> Path:
        return home.folder("models") / self.key.hex
