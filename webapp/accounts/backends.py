from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.conf import settings

from webapp.accounts.models import User


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: Any) -> User | None:
        """A demo session ends when the site is started without the demo."""
        user: User | None = super().get_user(user_id)
        return None if user and user.is_demo and not settings.DEMO else user
