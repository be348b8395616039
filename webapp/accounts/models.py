from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower


class User(AbstractUser):
    """`is_superuser` marks an administrator, who manages every project."""

    demo_role = models.CharField(max_length=20, blank=True)
    """Set on the demo's accounts, which anyone may use while the demo is served."""

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]

    @property
    def is_demo(self) -> bool:
        return bool(self.demo_role)
