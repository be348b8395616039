from functools import lru_cache

from django.db import models

from annotator.schema import Schema
from webapp import stored
from webapp.accounts.models import User


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    MANAGER = "manager"

    def includes(self, other: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(other)


class Project(models.Model):
    name = models.CharField(max_length=100, unique=True)
    description = models.TextField(blank=True)
    guideline = models.TextField(blank=True)
    schema_json = models.TextField()
    is_demo = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    @property
    def schema(self) -> Schema:
        return _schema(self.schema_json)


@lru_cache(maxsize=64)
def _schema(text: str) -> Schema:
    return stored.decode(text, Schema)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]


class Invitation(models.Model):
    """A link that works once. Without a project, it makes the first administrator."""

    digest = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True)
    role = models.CharField(max_length=20, choices=Role)
    expires = models.DateTimeField()
