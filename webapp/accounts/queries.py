from django.conf import settings
from django.db.models import QuerySet

from webapp.accounts.models import User


def needs_administrator() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def demo_accounts() -> QuerySet[User]:
    if not settings.DEMO:
        return User.objects.none()
    return User.objects.exclude(demo_role="").order_by("date_joined")
