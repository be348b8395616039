"""API tokens."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from annotator.errors import InputError
from webapp.accounts.digests import digest, new_secret
from webapp.accounts.models import ApiToken, User
from webapp.accounts.recording import record_change

PREFIX = "twinmark_"
"""So that a secret scanner, or a person, can tell what a stray one is."""
MAX_DAYS = 3650
MAX_NAME_LENGTH = 100
MAX_TOKENS = 50

_USE_PRECISION = timedelta(minutes=1)


def create_token(
    *, user: User, name: str, days: int | None = None, by: User | None = None
) -> tuple[ApiToken, str]:
    """Returns the secret too, which nothing can tell again."""
    name = name.strip()
    if user.is_demo or not user.is_active:
        raise InputError(f"{user.username} is a demo account or deactivated, and gets no token.")
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A token's name needs 1 to {MAX_NAME_LENGTH} printable characters.")
    if days is not None and not 1 <= days <= MAX_DAYS:
        raise InputError(f"A token lasts 1 to {MAX_DAYS:,} days, or until it is revoked.")
    if user.tokens.count() >= MAX_TOKENS:
        raise InputError(f"A person may have {MAX_TOKENS} tokens. Revoke one first.")
    secret = PREFIX + new_secret()
    expires = None if days is None else timezone.now() + timedelta(days=days)
    try:
        with transaction.atomic():
            record_change(user, f"token made: {name}", by=by)
            return user.tokens.create(name=name, digest=digest(secret), expires=expires), secret
    except IntegrityError:
        raise InputError(f"There is a token called {name} already. Choose another name.") from None


@transaction.atomic
def revoke_token(*, token: ApiToken, by: User | None = None) -> None:
    token.delete()
    record_change(token.user, f"token revoked: {token.name}", by=by)


def use_token(secret: str) -> ApiToken:
    """One read, and one write a minute, so that a script's reading does not queue with writers."""
    tokens = ApiToken.objects.filter(digest=digest(secret), user__is_active=True)
    token, now = tokens.select_related("user").first(), timezone.now()
    if token is None:
        raise InputError("This token is mistyped or was revoked. Make one on your account page.")
    if token.expires and token.expires <= now:
        raise InputError(f"This token expired on {token.expires:%Y-%m-%d}. Make a new one.")
    if token.last_used is None or now - token.last_used >= _USE_PRECISION:
        ApiToken.objects.filter(pk=token.pk).update(last_used=now)
    return token
