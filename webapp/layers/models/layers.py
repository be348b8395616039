"""Authors, their layers, and the record of what changed them."""

from django.db import models
from django.db.models import F, Q

from annotator.layer import Layer
from webapp import stored
from webapp.accounts.models import User
from webapp.corpus.models import Batch, PublishedManager, StoredDocument
from webapp.projects.models import Project

GOLD = "gold"


class AuthorKind(models.TextChoices):
    ANNOTATOR = "annotator"
    MODEL = "model"
    GOLD = "gold"


class Author(models.Model):
    """Whose work a layer is. An annotator whose layers were imported has no account."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="authors")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, choices=AuthorKind)
    user = models.ForeignKey(User, models.PROTECT, null=True)
    preannotated = models.DateTimeField(null=True)
    """When this model last began to write its layer. The latest is the model in use."""
    private = models.BooleanField(default=False)
    """A model that learned from an annotator's work. No annotator but `private_to` hears it."""
    private_to = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_layer_name"),
            models.UniqueConstraint(fields=["project", "user"], name="one_author_a_person"),
        ]


class WorkState(models.TextChoices):
    """Only submitted work counts. `new` is a layer that has not been saved yet."""

    NEW = "new"
    DRAFT = "draft"
    SUBMITTED = "submitted"
    SKIPPED = "skipped"


UNLEARNED = ~Q(learned=F("version"))
"""Layers that have changed since the learning job read them."""


class StoredLayer(models.Model):
    """One row, since every reader wants the whole layer and a save must be one write."""

    document = models.ForeignKey(
        StoredDocument, models.CASCADE, related_name="layers", db_index=False
    )
    author = models.ForeignKey(Author, models.CASCADE, related_name="layers", db_index=False)
    version = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=20, choices=WorkState, default=WorkState.SUBMITTED)
    skip_reason = models.TextField(blank=True)
    imported = models.BooleanField(default=False)
    """True until it is changed in the app. An import replaces only such layers unasked."""
    trained_on = models.BooleanField(default=False)
    """A prediction on a text that the model was trained on."""
    withheld = models.BooleanField(default=False)
    """One on that text or a near copy: it would show an annotator how others labelled it."""
    batch = models.ForeignKey(Batch, models.CASCADE, null=True)
    guideline_version = models.PositiveIntegerField(null=True)
    """The version in force when it was submitted in the app."""
    milliseconds = models.PositiveBigIntegerField(db_default=0)
    """How long its author was active on it, as the editor measured."""
    learned = models.PositiveIntegerField(db_default=0)
    """The version that the learning job read last."""
    doubt = models.FloatField(null=True)
    """How unsure a model was of this layer."""
    body = models.TextField()

    objects = PublishedManager["StoredLayer"]()
    with_staged = models.Manager["StoredLayer"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "author"], name="one_layer")]
        indexes = [
            # Covers counting. With `document`, SQLite would scan it to find a few layers.
            models.Index(
                fields=["author", "state", "batch", "version", "imported"], name="layers_by_state"
            ),
            # Finds the few adjudicated documents whose gold an import has replaced.
            models.Index(
                fields=["author", "document"],
                condition=Q(imported=True, version__gt=1),
                name="replaced_layers",
            ),
            models.Index(fields=["author", "id"], condition=UNLEARNED, name="layers_to_learn"),
            models.Index(
                fields=["author", "-doubt", "document"],
                condition=Q(doubt__isnull=False),
                name="most_doubtful_first",
            ),
        ]

    @property
    def layer(self) -> Layer:
        return stored.decode(self.body, Layer)


AS_IMPORTED = Q(imported=True) & (Q(batch__isnull=False) | Q(author__kind=AuthorKind.GOLD))
"""Layers that an import made, and that hold no work done in the app.

Gold that an import replaced is among them, since the rules and the steps give the old gold again.
"""


class Edit(models.Model):
    """The log of a layer: what made each version, and the answer to a repeated request."""

    layer = models.ForeignKey(StoredLayer, models.CASCADE, related_name="edits", db_index=False)
    request_id = models.UUIDField()
    version = models.PositiveIntegerField()
    state = models.CharField(max_length=20, choices=WorkState)
    user = models.ForeignKey(User, models.PROTECT, null=True)
    created = models.DateTimeField(auto_now_add=True)
    guideline_version = models.PositiveIntegerField(null=True)
    operations = models.TextField(blank=True)
    replaced_body = models.TextField(blank=True)
    """Where an import made this version or the one before: the body that it replaced."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layer", "request_id"], name="one_request")]


class Change(models.Model):
    """Notice that a document's submitted layers changed. Each reader ticks off what it has seen."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="changes")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True)
    counted = models.BooleanField(default=False)
    adjudicated = models.BooleanField(default=False)

    objects = PublishedManager["Change"]()
    with_staged = models.Manager["Change"]()

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "batch", "document"],
                condition=Q(counted=False),
                name="changes_to_count",
            ),
            models.Index(
                fields=["project", "id", "document", "batch", "adjudicated"],
                condition=Q(adjudicated=False),
                name="changes_to_merge",
            ),
        ]
