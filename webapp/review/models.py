from django.db import models

from webapp.accounts.models import User
from webapp.corpus.models import StoredDocument
from webapp.projects.models import Project


class Run(models.Model):
    """One run of the rules, with the label frequencies that it weighed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    frequencies = models.TextField()
    created = models.DateTimeField(auto_now_add=True)


class Adjudication(models.Model):
    """What the rules proposed for a document. Its gold is this with the decisions applied."""

    document = models.OneToOneField(StoredDocument, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    run = models.ForeignKey(Run, models.CASCADE)
    questions = models.PositiveIntegerField()
    open = models.PositiveIntegerField()
    opposites = models.PositiveIntegerField()
    proposal = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["project", "open"], name="adjudications_to_review")]


class StoredDecision(models.Model):
    """A person's answer. It outlives the run that asked the question."""

    document = models.ForeignKey(StoredDocument, models.CASCADE, db_index=False)
    question = models.CharField(max_length=200)
    decision = models.TextField()
    user = models.ForeignKey(User, models.PROTECT)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "question"], name="one_answer")]
