"""Which suggestions a project gives, and on which documents."""

from django.db import models
from django.db.models import Q

from webapp.corpus.models import StoredDocument
from webapp.projects.models import Project


class ProjectAssistance(models.Model):
    """A project without this row has the default settings."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    settings = models.TextField()


class Draw(models.Model):
    """Whether a document gets suggestions. It is settled once, when someone first opens it."""

    document = models.OneToOneField(StoredDocument, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="+")
    withheld = models.BooleanField()
    share = models.PositiveSmallIntegerField()
    """The percentage that was withheld then; 0 if the document is no part of a comparison."""

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "withheld", "document"],
                condition=Q(share__gt=0),
                name="compared_documents",
            )
        ]
