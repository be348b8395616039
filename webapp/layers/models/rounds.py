"""Training rounds."""

from django.db import models

from webapp.corpus.models import StoredDocument
from webapp.layers.models.layers import StoredLayer
from webapp.projects.models import Project


class Round(models.Model):
    """Training documents, which everyone labels. Their metadata `round` holds its name."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds", db_index=False)
    name = models.CharField(max_length=100)
    seed = models.PositiveIntegerField(null=True)
    """Where its documents were drawn."""
    opened = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_round_name")]


class RoundDocument(models.Model):
    document = models.OneToOneField(StoredDocument, models.CASCADE, primary_key=True)
    round = models.ForeignKey(Round, models.CASCADE, related_name="documents")
    replaced_meta = models.JSONField(default=dict)
    """The field `round` as the document had it before, if it did."""


class BlindLayer(models.Model):
    """A layer that was submitted when its round was opened. No other counts for agreement."""

    layer = models.OneToOneField(
        StoredLayer, models.CASCADE, primary_key=True, related_name="blind"
    )
