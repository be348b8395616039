"""One-time links, from which every account comes."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.errors import InputError
from webapp.accounts.digests import digest, new_secret
from webapp.accounts.models import User
from webapp.accounts.recording import record_change
from webapp.accounts.services import LINK_GONE
from webapp.projects.models import Invitation, Membership, Project, Role
from webapp.projects.services import add_member

LIFETIME = timedelta(days=7)


def invite(*, project: Project | None, role: Role, by: User | None = None) -> str:
    """The path of a new link."""
    token, expires = new_secret(), timezone.now() + LIFETIME
    Invitation.objects.create(
        digest=digest(token), project=project, role=role, expires=expires, made_by=by
    )
    return f"/join/{token}"


@transaction.atomic
def invite_administrator() -> str:
    """The path of a new link, which replaces any earlier one."""
    Invitation.objects.filter(project=None).delete()
    return invite(project=None, role=Role.MANAGER)


def unused(project: Project) -> QuerySet[Invitation]:
    return _living().filter(project=project)


def revoke(*, project: Project) -> int:
    """Counts those that worked. The others go too, since their makers may be managers again."""
    count = unused(project).count()
    Invitation.objects.filter(project=project).delete()
    return count


def find(token: str) -> Invitation:
    return _one(digest=digest(token))


def find_again(key: int) -> Invitation:
    """For someone who has shown its token before."""
    return _one(pk=key)


def _one(**lookup: object) -> Invitation:
    if found := _living().filter(**lookup).first():
        return found
    raise InputError(LINK_GONE)


def _living() -> QuerySet[Invitation]:
    """A link works only while its maker could make it, or it would let them back in."""
    managing = Membership.objects.filter(
        project=OuterRef("project"), user=OuterRef("made_by"), role=Role.MANAGER
    )
    may_invite = Q(made_by__is_active=True) & (Q(made_by__is_superuser=True) | Exists(managing))
    return Invitation.objects.filter(Q(made_by=None) | may_invite, expires__gt=timezone.now())


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Use up the link. A new user is saved with it, or not at all."""
    if user.is_demo:
        raise InputError("A demo account cannot use this link. Choose a username and a password.")
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise InputError(LINK_GONE)
    # Saving an account that exists would undo a reset or a deactivation made since it was read.
    if not User.objects.filter(pk=user.pk).exists():
        try:
            user.save()
        except IntegrityError:
            raise InputError(f"The username {user.username} is taken.") from None
        maker = f", invited by {invitation.made_by.username}" if invitation.made_by else ""
        record_change(user, f"account made{maker}", by=user)
    if invitation.project is None:
        user.is_superuser = True
        user.save(update_fields=["is_superuser"])
        record_change(user, "made an administrator", by=user)
    else:
        add_member(project=invitation.project, user=user, role=Role(invitation.role))
