from django.db import models

from webapp.accounts.models import User
from webapp.corpus.models import StoredDocument
from webapp.projects.models import Project


class ProjectRules(models.Model):
    """A project without this row has the default settings."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    settings = models.TextField()


class Run(models.Model):
    """One run of the rules, with the label frequencies and the settings that it used."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    frequencies = models.TextField()
    revision = models.PositiveBigIntegerField()
    """That of the project's layers, just before the frequencies were counted."""
    settings = models.TextField()
    created = models.DateTimeField(auto_now_add=True)


class Stage(models.IntegerChoices):
    """What a document most needs, in the order of the queue."""

    OPEN = 0
    OPPOSITES = 1
    FLAGGED = 2
    DIFFERENCES = 3
    DECIDED = 4
    AGREED = 5
    FINISHED = 6


class Adjudication(models.Model):
    """A document that the rules have merged. Its gold follows from its run, sources and steps."""

    document = models.OneToOneField(StoredDocument, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, db_index=False)
    version = models.PositiveIntegerField()
    merged_version = models.PositiveIntegerField()
    """The last version that a run made, rather than a person."""
    stage = models.PositiveSmallIntegerField(choices=Stage)
    finished_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False)
    differences = models.PositiveIntegerField()
    undecided = models.PositiveIntegerField()
    open = models.PositiveIntegerField()
    opposites = models.PositiveIntegerField()
    sources_digest = models.CharField(max_length=16)
    gold_digest = models.CharField(max_length=16)
    facets = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["project", "stage", "document"], name="review_queue")]


class Sources(models.Model):
    """The layers as they were merged. Kept apart, so that the queue reads narrow rows."""

    document = models.OneToOneField(StoredDocument, models.CASCADE, primary_key=True)
    layers = models.TextField()


class Sweep(models.Model):
    """One decision applied to like cases. It has a step in each of their documents."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sweeps", db_index=False)
    request_id = models.UUIDField()
    result = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "request_id"], name="one_sweep")]


class Fix(models.Model):
    """A sweep that gave places of gold one label, or none."""

    sweep = models.OneToOneField(Sweep, models.CASCADE, primary_key=True)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    undone = models.BooleanField(default=False)


class FixedDocument(models.Model):
    """The title quotes the text, and so is kept where it goes with the document."""

    fix = models.ForeignKey(Fix, models.CASCADE, related_name="documents")
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="+")
    title = models.TextField()
    places = models.PositiveIntegerField()


class StoredStep(models.Model):
    """The log of what people did. A step that is undone stays, as a record."""

    document = models.ForeignKey(StoredDocument, models.CASCADE, db_index=False)
    request_id = models.UUIDField()
    version = models.PositiveIntegerField()
    action = models.CharField(max_length=10)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    sweep = models.ForeignKey(Sweep, models.CASCADE, null=True, related_name="steps")
    created = models.DateTimeField(auto_now_add=True)
    title = models.TextField()
    reason = models.TextField(blank=True)
    decisions = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "request_id"], name="one_step")]
