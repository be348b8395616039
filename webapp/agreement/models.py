from django.db import models

from webapp.corpus.models import StoredDocument
from webapp.layers.models import Author
from webapp.projects.models import Project


class Pair(models.Model):
    """Two annotators, `a` being the older row, with the sum of their documents' counts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pairs")
    a = models.ForeignKey(Author, models.CASCADE, related_name="+")
    b = models.ForeignKey(Author, models.CASCADE, related_name="+")
    totals = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["a", "b"], name="one_pair")]


class DocumentCounts(models.Model):
    document = models.ForeignKey(StoredDocument, models.CASCADE, db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="counts")
    counts = models.TextField()
    refused = models.BooleanField(default=False)
    """The layers overlap too densely to be compared, so the counts are empty."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "pair"], name="one_count")]
        indexes = [
            models.Index(fields=["pair"], condition=models.Q(refused=True), name="refused_counts")
        ]
