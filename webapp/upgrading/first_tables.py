"""Giving the first stored layout the tables that each app's first migration describes.

Both record the same migrations as applied, so Django cannot tell them apart.
"""

from django.db import connection, migrations, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.operations.base import Operation
from django.db.models import Q

_REVIEW = "storeddecision", "adjudication", "run", "documentcounts", "pair"
_APPS = "accounts", "projects", "jobs", "corpus", "layers"

_BACK_TO_THE_FIRST: dict[str, list[Operation]] = {
    "jobs": [migrations.RemoveIndex("job", "jobs_waiting_their_turn")],
    "corpus": [
        migrations.DeleteModel("MetaField"),
        migrations.RemoveIndex("storeddocument", "documents_in_order"),
        migrations.AddIndex(
            "storeddocument", models.Index(fields=["project", "id"], name="documents_in_order")
        ),
        migrations.AlterField("batch", "attempt", models.PositiveSmallIntegerField(null=True)),
        migrations.AlterField(
            "batch", "job", models.ForeignKey("jobs.job", models.RESTRICT, null=True)
        ),
        # No job has an attempt 0, so a batch that was never shown is taken for abandoned.
        migrations.RunSQL(
            migrations.RunSQL.noop,
            """UPDATE corpus_batch SET attempt = 0, job_id = (SELECT min(id) FROM jobs_job
               WHERE kind = 'import' AND project_id = corpus_batch.project_id)""",
        ),
        migrations.RemoveField("batch", "attempt"),
        migrations.RemoveField("batch", "job"),
    ],
    "layers": [
        migrations.RemoveField("storedlayer", "withheld"),
        migrations.RemoveIndex("storedlayer", "replaced_layers"),
        migrations.RemoveIndex("change", "changes_to_merge"),
        migrations.RemoveIndex("change", "changes_to_count"),
        migrations.AddIndex(
            "change",
            models.Index(
                fields=["project", "document"], condition=Q(counted=False), name="changes_to_count"
            ),
        ),
    ],
}
"""These are run backwards, since only the later of the two layouts is described anywhere."""


def has_gold_waiting() -> bool:
    return "first_proposals" in connection.introspection.table_names()


def is_between_layouts() -> bool:
    """Neither the first layout, on SQLite, nor the one that the first migrations describe."""
    tables = connection.introspection.table_names()
    is_early = "review_run" in tables and "revision" not in _columns("review_run")
    return is_early and not _is_first()


def _is_first() -> bool:
    return connection.vendor == "sqlite" and "review_pair" in connection.introspection.table_names()


def reshape() -> None:
    """In one transaction. What `first_gold` needs is set aside, and agreement is counted anew."""
    if not _is_first():
        return
    state = MigrationLoader(connection).project_state([(app, "0001_initial") for app in _APPS])
    with connection.schema_editor() as editor:
        editor.execute("CREATE TABLE first_proposals AS SELECT * FROM review_adjudication")
        editor.execute("CREATE TABLE first_decisions AS SELECT * FROM review_storeddecision")
        editor.execute("CREATE INDEX first_decided ON first_decisions (document_id)")
        for name in _REVIEW:
            editor.execute(f"DROP TABLE review_{name}")
        editor.execute("DELETE FROM django_migrations WHERE app = 'review'")
        editor.execute("UPDATE layers_change SET counted = FALSE")
        for app, operations in _BACK_TO_THE_FIRST.items():
            back = migrations.Migration("back", app)
            back.operations = operations
            back.unapply(state.clone(), editor)


def _columns(table: str) -> list[str]:
    with connection.cursor() as cursor:
        return [one.name for one in connection.introspection.get_table_description(cursor, table)]
