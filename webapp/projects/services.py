from collections.abc import Iterable
from uuid import uuid4

from django.db import IntegrityError, connection, transaction

from annotator.errors import InputError
from annotator.schema import INFERRED, Schema
from webapp import stored
from webapp.accounts.models import User
from webapp.database import prepared
from webapp.projects.models import Invitation, Membership, Project, Role

MAX_NAME_LENGTH = 100


class RelabellingError(InputError):
    def __init__(self, cause: str = "") -> None:
        outlook = "Try again in a moment."
        if cause:
            outlook = f"The change was held up, and goes on by itself once this is mended: {cause}"
        super().__init__(f"The project's labels are being changed. {outlook}")


def clean_name(name: str, of: str) -> str:
    """The name of a project, layer or model as it is stored."""
    name = name.strip()
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A {of}'s name needs 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def create_project(
    *, name: str, schema: Schema = INFERRED, description: str = "", manager: User | None = None
) -> Project:
    name = clean_name(name, "project")
    try:
        with transaction.atomic():
            project = Project.objects.create(
                name=name, description=description, schema_json=stored.encode(schema)
            )
            if manager is not None:
                add_member(project=project, user=manager, role=Role.MANAGER)
    except IntegrityError:
        raise InputError(f"There is a project called {name} already.") from None
    return project


def change_project(
    *, project: Project, name: str | None = None, description: str | None = None
) -> None:
    """Store what is given."""
    given = {} if description is None else {"description": description}
    if name is not None and name.strip() != project.name:
        if project.is_demo:
            raise InputError("A demo project keeps its name, by which the server finds it.")
        given["name"] = clean_name(name, "project")
    try:
        with transaction.atomic():
            Project.objects.filter(pk=project.pk).update(**given)
    except IntegrityError:
        raise InputError(f"There is a project called {given['name']} already.") from None
    project.refresh_from_db()


@transaction.atomic
def delete_project(*, project: Project, confirmation: str) -> None:
    """Close it to everyone and free its name at once. `webapp.purging` does the slow rest."""
    # Compared with the stored name, in case it was renamed while the question was on screen.
    named = Project.objects.filter(pk=project.pk, name=confirmation.strip())
    if not named.update(deleted=True, name=f"deleted {uuid4()}"):
        raise InputError(f"Nothing was deleted. To confirm, type the name {project.name}.")
    project.memberships.all().delete()
    Invitation.objects.filter(project=project).delete()


@transaction.atomic
def grow_schema(
    *,
    project: Project,
    entities: Iterable[str] = (),
    relations: Iterable[str] = (),
    first: Schema = INFERRED,
) -> None:
    """Give an inferred schema more labels. A project that has no label yet starts from `first`."""
    current = Project.objects.select_for_update(no_key=True).get(pk=project.pk).schema
    schema = (first if current == INFERRED else current).grown(entities, relations)
    project.schema_json = stored.encode(schema)
    project.save(update_fields=["schema_json"])


def hold_project(project: Project) -> None:
    """The first lock of a transaction that goes on to lock anything else of the project's.

    A withdrawal or a change of schema locks the project and then its rows. A writer needs the
    project by its commit at the latest, for foreign keys, so taking a row first could deadlock.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            table = Project._meta.db_table
            cursor.execute(f"SELECT 1 FROM {table} WHERE id = %s FOR KEY SHARE", [project.pk])


def hold_schema(project: Project) -> bool:
    """Read the schema anew, and keep it so until the transaction ends. Says if it had changed.

    Whoever writes labels calls this, or a request that began before a rename could store the old
    name after it. The lock is a shared one, which Django cannot ask for; SQLite needs none.
    """
    lock = " FOR KEY SHARE" if connection.vendor == "postgresql" else ""
    table, before = Project._meta.db_table, project.schema_json
    statement = f"SELECT schema_json FROM {table} WHERE id = %s{lock}"
    ((project.schema_json,),) = prepared.fetch(statement, [project.pk])
    return bool(project.schema_json != before)


def choose_schema(*, project: Project, schema: Schema) -> None:
    unlabelled = Project.objects.filter(pk=project.pk, schema_json=stored.encode(INFERRED))
    if not unlabelled.update(schema_json=stored.encode(schema)):
        raise InputError(f"The project {project.name} has labels already.")
    project.refresh_from_db()


def add_member(*, project: Project, user: User, role: Role) -> Membership:
    if user.is_demo and not project.is_demo:
        raise InputError(f"Anyone can sign in as {user.username}, so it cannot join this project.")
    membership, is_new = Membership.objects.get_or_create(
        project=project, user=user, defaults={"role": role}
    )
    if not is_new:
        raise InputError(f"{user.username} is a member already, as {membership.role}.")
    return membership


@transaction.atomic
def change_role(*, membership: Membership, role: Role) -> None:
    if role != Role.MANAGER:
        _keep_a_manager(membership)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(*, membership: Membership) -> None:
    """Their layers stay."""
    _keep_a_manager(membership)
    membership.delete()


def _keep_a_manager(leaving: Membership) -> None:
    managers = leaving.project.memberships.select_for_update().filter(role=Role.MANAGER)
    if list(managers) == [leaving]:
        raise InputError("A project needs a manager. Make someone else one first.")
