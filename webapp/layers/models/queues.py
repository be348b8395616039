"""The plan, who holds which document, and how far each person has come."""

from django.db import models
from django.db.models import Q

from webapp.corpus.models import StoredDocument
from webapp.layers.models.layers import Author, StoredLayer
from webapp.projects.models import Project


class ProjectQueue(models.Model):
    """A project's plan. Whoever hands out a document, or opens a round, locks this row first."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    plan = models.TextField(default="null")
    documents = models.PositiveIntegerField(null=True)
    """How many the corpus has. Null until they are counted again."""
    recounts = models.PositiveBigIntegerField(db_default=0)
    """Grows whenever many rows change at once. A count that began before must not be stored."""


class Standing(models.Model):
    """An author's layers on the corpus, counted, and how far their queue has been searched."""

    author = models.OneToOneField(Author, models.CASCADE, primary_key=True)
    counted = models.BooleanField(default=False)
    submitted = models.IntegerField(default=0)
    skipped = models.IntegerField(default=0)
    imported = models.IntegerField(default=0)
    """Those that are `AS_IMPORTED`."""
    changes = models.PositiveBigIntegerField(db_default=0)
    """Grows whenever a few of their finished layers change."""
    bookmarks = models.TextField(default="{}")
    rewound = models.PositiveIntegerField(default=0)
    """A search that began before the bookmarks were cleared must not store its own."""


class Workday(models.Model):
    """The documents that someone submitted for the first time that day, and their time on them."""

    author = models.ForeignKey(Author, models.CASCADE, related_name="workdays", db_index=False)
    date = models.DateField()
    submitted = models.PositiveIntegerField(default=0)
    milliseconds = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["author", "date"], name="one_workday")]


class Assignment(models.Model):
    """A document that a plan handed to someone. It is `open` until they submit or skip it."""

    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="+", db_index=False)
    author = models.ForeignKey(Author, models.CASCADE, related_name="assignments", db_index=False)
    open = models.BooleanField(default=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "author"], name="one_assignment")
        ]
        indexes = [
            models.Index(fields=["author", "id"], name="assignments_in_order"),
            models.Index(fields=["author"], condition=Q(open=True), name="open_assignments"),
        ]


class Vacancy(models.Model):
    """Notice that someone gave up a document, which others' bookmarks may have passed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["project", "id"], name="vacancies_in_order")]


class SentBack(models.Model):
    """A reviewer's comment on a layer. It goes when its author submits or skips the document."""

    layer = models.OneToOneField(StoredLayer, models.CASCADE, primary_key=True)
    comment = models.TextField()
