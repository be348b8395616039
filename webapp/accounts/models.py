import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower


def random_id() -> int:
    """Small enough for a JavaScript number."""
    return secrets.randbits(52)


class User(AbstractUser):
    """`is_superuser` marks an administrator, who manages every project."""

    id = models.BigIntegerField(primary_key=True, default=random_id, editable=False)
    """Browsers keep unsent edits under it, and another site may later have the same address."""
    demo_role = models.CharField(max_length=20, blank=True)
    """Set on the demo's accounts, which anyone may use while the demo is served."""

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]

    @property
    def is_demo(self) -> bool:
        return bool(self.demo_role)
