from functools import cached_property
from pathlib import Path

from django.db import models

from annotator.schema import Schema
from ml.splits import fingerprint
from ml.store import FORMAT_VERSION, Manifest, read_learned
from webapp import home, stored
from webapp.accounts.models import User
from webapp.assist.reports import TrainingReport
from webapp.layers.models import Author
from webapp.projects.access import Access
from webapp.projects.models import Project


class TrainedModel(models.Model):
    """One network, or an ensemble of the project's networks."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    name = models.CharField(max_length=100)
    layer = models.CharField(max_length=200)
    """The layer that it learned from and was scored against."""
    key = models.UUIDField(unique=True)
    manifest_json = models.TextField(blank=True)
    """A copy, so that lists do not depend on the folder. An ensemble has neither."""
    report_json = models.TextField(blank=True)
    members = models.ManyToManyField("self", symmetrical=False, related_name="ensembles")
    priority = models.CharField(max_length=100, blank=True)
    """The label that wins an ensemble's conflicts."""
    private = models.BooleanField(default=False)
    """It learned from an annotator's own work, so it suggests to no annotator but `private_to`."""
    private_to = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_model_name")]

    @property
    def is_ensemble(self) -> bool:
        return not self.manifest_json

    @cached_property
    def networks(self) -> list["TrainedModel"]:
        return list(self.members.order_by("name")) if self.is_ensemble else [self]

    @cached_property
    def manifest(self) -> Manifest:
        return stored.decode(self.manifest_json, Manifest)

    @property
    def has_earlier_format(self) -> bool:
        """Then it cannot be run."""
        return any(one.manifest.format_version < FORMAT_VERSION for one in self.networks)

    @property
    def report(self) -> TrainingReport:
        return stored.decode(self.report_json, TrainingReport)

    @property
    def folder(self) -> Path:
        return home.folder("models") / self.key.hex

    @property
    def labels(self) -> tuple[str, ...]:
        """A language model has none."""
        return tuple(sorted({name for one in self.networks for name in one.manifest.labels}))

    @property
    def relation_labels(self) -> tuple[str, ...]:
        names = {name for one in self.networks for name in one.manifest.relation_labels}
        return tuple(sorted(names))

    def labels_in(self, schema: Schema) -> list[str]:
        """By the names that they have now."""
        return sorted(set(map(schema.entity_name, self.labels)))

    def relation_labels_in(self, schema: Schema) -> list[str]:
        return sorted(set(map(schema.relation_name, self.relation_labels)))

    def has_learned(self, text: str) -> bool:
        """By the text, since an id may mean another document in another project."""
        mark = fingerprint(text)
        return any(mark in learned for learned in self._learned)

    def may_advise(self, access: Access) -> bool:
        return access.reviews or not self.private or self.private_to_id == access.person.pk

    @cached_property
    def _learned(self) -> list[frozenset[str]]:
        return [read_learned(network.folder) for network in self.networks]


class ModelLayer(models.Model):
    """Which model a layer of predictions comes from. It may be of another project."""

    author = models.OneToOneField(Author, models.CASCADE, related_name="model_layer")
    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="model_layers")
    look_ahead = models.JSONField()
    finished = models.BooleanField()
    """Until then, some documents may still have an earlier model's predictions."""


class Retraining(models.Model):
    """A project's standing order to train again as its gold grows."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="retraining")
    options_json = models.TextField()
    every = models.PositiveIntegerField()
    gold = models.PositiveIntegerField(default=0)
    """How many documents had gold when the last training was started."""
    due = models.DateTimeField()
    """When gold is next counted."""
