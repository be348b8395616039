"""Accounts and their passwords. Hashing is slow, so it is never done in a transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.password_validation import validate_password
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from annotator.errors import InputError
from webapp.accounts.digests import digest, new_secret
from webapp.accounts.models import Identity, ResetLink, User
from webapp.accounts.recording import record_change

RESET_HOURS = 24

LINK_GONE = "This link has been used or has expired. Ask for a new one."

_CHANGES = {
    ("is_active", True): "reactivated",
    ("is_active", False): "deactivated",
    ("is_superuser", True): "made an administrator",
    ("is_superuser", False): "no longer an administrator",
}


def new_user(*, username: str, password: str | None) -> User:
    """A checked account that is not saved yet. Without a password, it needs a provider."""
    user = User(username=User.normalize_username(username.strip()))
    if User.objects.filter(username__iexact=user.username).exists():
        raise InputError(f"The username {user.username} is taken. Choose another, or sign in.")
    with _checking():
        user.clean_fields(exclude=["password"])
    _set_password(user, password)
    return user


def check_active(user: User) -> None:
    if not user.is_active:
        raise InputError(f"The account {user.username} is deactivated. Ask an administrator.")


def change_password(*, user: User, password: str) -> None:
    """For someone who knows the old one. Django ends the sessions that began with that."""
    unchanged = User.objects.filter(pk=user.pk, password=user.password)
    _set_password(user, password)
    with transaction.atomic():
        if not unchanged.update(password=user.password):
            raise InputError("The password was changed or reset meanwhile. Sign in again.")
        record_change(user, "password changed", by=user)


def replace_password(*, user: User, password: str | None, by: User | None = None) -> None:
    """For an account that may be in the wrong hands: every other way into it is closed."""
    _set_password(user, password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        Identity.objects.filter(user=user).delete()
        user.invitation_set.all().delete()
        _end_tokens_and_links(user)
        record_change(user, "password reset", by=by)


@transaction.atomic
def start_reset(*, user: User, by: User | None = None) -> str:
    """The path of a link, which is then the only way into the account."""
    if not user.is_active:
        raise InputError(f"{user.username} is deactivated. Reactivate the account first.")
    replace_password(user=user, password=None, by=by)
    secret, expires = new_secret(), timezone.now() + timedelta(hours=RESET_HOURS)
    ResetLink.objects.create(user=user, digest=digest(secret), expires=expires)
    return f"/reset/{secret}"


def find_reset(secret: str) -> ResetLink:
    links = ResetLink.objects.filter(digest=digest(secret), expires__gt=timezone.now())
    if link := links.select_related("user").first():
        return link
    raise InputError(LINK_GONE)


def finish_reset(*, link: ResetLink, password: str) -> None:
    _set_password(link.user, password)
    with transaction.atomic():
        deleted, _ = ResetLink.objects.filter(pk=link.pk).delete()
        if not deleted:
            raise InputError(LINK_GONE)
        link.user.save(update_fields=["password"])
        record_change(link.user, "password chosen through a reset link", by=link.user)


def change_person(
    *, user: User, is_active: bool | None, is_admin: bool | None, by: User | None = None
) -> None:
    """Store what is given. A deactivated person's work and memberships stay."""
    given = {"is_active": is_active, "is_superuser": is_admin}
    # Django only ignores an inactive person's sessions, so reactivating would revive them.
    sessions = _sessions_of(user) if is_active is False else []
    with transaction.atomic():
        for field, value in given.items():
            row = User.objects.filter(pk=user.pk, **{field: not value})
            if value is not None and row.update(**{field: value}):
                record_change(user, _CHANGES[field, value], by=by)
        if is_active is False:
            Session.objects.filter(pk__in=sessions).delete()
            _end_tokens_and_links(user)
    user.refresh_from_db()


def _sessions_of(user: User) -> list[str]:
    living = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
    return [each.pk for each in living if each.get_decoded().get(SESSION_KEY) == str(user.pk)]


def _end_tokens_and_links(user: User) -> None:
    user.tokens.all().delete()
    ResetLink.objects.filter(user=user).delete()


def _set_password(user: User, password: str | None) -> None:
    if password is not None:
        with _checking():
            validate_password(password, user)
    user.set_password(password)


@contextmanager
def _checking() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
