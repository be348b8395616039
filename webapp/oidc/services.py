"""What a provider's word is good for. An identity alone never makes or finds an account by name."""

from django.conf import settings
from django.db import IntegrityError, transaction

from annotator.errors import InputError
from webapp.accounts.models import Identity, User
from webapp.accounts.recording import record_change
from webapp.accounts.services import check_active, new_user
from webapp.projects import invitations
from webapp.projects.models import Invitation


def account_of(identity: Identity) -> User:
    if user := _linked(identity):
        return user
    raise InputError(
        f"You signed in with {settings.OIDC_NAME}, but that is linked to no account here. "
        "Open an invitation link, or sign in with your password and link it on your account page."
    )


def link(*, user: User, identity: Identity) -> None:
    """It takes the place of the one that the account had."""
    try:
        with transaction.atomic():
            Identity.objects.filter(user=user).delete()
            identity.user = user
            identity.save()
            record_change(user, "single sign-on linked", by=user)
    except IntegrityError:
        raise InputError(
            f"Your sign-in with {settings.OIDC_NAME} is linked to another account here."
        ) from None


@transaction.atomic
def unlink(*, user: User) -> None:
    if not user.has_usable_password():
        raise InputError("This is your only way to sign in. Ask an administrator for a reset link.")
    deleted, _ = Identity.objects.filter(user=user).delete()
    if deleted:
        record_change(user, "single sign-on unlinked", by=user)


@transaction.atomic
def join(*, invitation: Invitation, identity: Identity, username: str) -> User:
    """Someone whose identity is linked already joins with that account."""
    known = _linked(identity)
    user = known or new_user(username=username, password=None)
    invitations.accept(invitation=invitation, user=user)
    if not known:
        link(user=user, identity=identity)
    return user


def _linked(identity: Identity) -> User | None:
    users = User.objects.filter(
        identity__issuer=identity.issuer, identity__subject=identity.subject
    )
    if user := users.first():
        check_active(user)
    return user
