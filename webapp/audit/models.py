from django.db import models
from django.utils import timezone

from annotator.limits import MAX_ID_LENGTH
from webapp.projects.models import Project


class Action(models.TextChoices):
    VIEWED = "viewed"
    CHANGED = "changed"
    EXPORTED = "exported"


class AuditEntry(models.Model):
    """Holds names and not keys, so that it outlives what it is about. It never holds a text."""

    project = models.ForeignKey(
        Project, models.CASCADE, null=True, related_name="audit", db_index=False
    )
    """None for a change to an account."""
    created = models.DateTimeField(default=timezone.now)
    person = models.CharField(max_length=200)
    action = models.CharField(max_length=10, choices=Action)
    subject = models.CharField(max_length=200)
    document = models.CharField(max_length=MAX_ID_LENGTH, blank=True)
    account = models.CharField(max_length=200, blank=True, db_default="", default="")

    class Meta:
        indexes = [
            models.Index(fields=["project", "id"], name="audit_in_order"),
            models.Index(fields=["project", "document", "id"], name="audit_of_a_document"),
        ]
