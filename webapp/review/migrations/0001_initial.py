import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ProjectRules",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("settings", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Sources",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="corpus.storeddocument",
                    ),
                ),
                ("layers", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("frequencies", models.TextField()),
                ("revision", models.PositiveBigIntegerField()),
                ("settings", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sweep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("request_id", models.UUIDField()),
                ("result", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sweeps",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("request_id", models.UUIDField()),
                ("version", models.PositiveIntegerField()),
                ("action", models.CharField(max_length=10)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("title", models.TextField()),
                ("reason", models.TextField(blank=True)),
                ("decisions", models.TextField()),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="corpus.storeddocument",
                    ),
                ),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sweep",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="review.sweep",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Adjudication",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="corpus.storeddocument",
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("merged_version", models.PositiveIntegerField()),
                (
                    "stage",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Open"),
                            (1, "Opposites"),
                            (2, "Differences"),
                            (3, "Flagged"),
                            (4, "Decided"),
                            (5, "Agreed"),
                            (6, "Finished"),
                        ]
                    ),
                ),
                ("differences", models.PositiveIntegerField()),
                ("undecided", models.PositiveIntegerField()),
                ("open", models.PositiveIntegerField()),
                ("opposites", models.PositiveIntegerField()),
                ("sources_digest", models.CharField(max_length=16)),
                ("gold_digest", models.CharField(max_length=16)),
                ("facets", models.TextField()),
                (
                    "finished_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="projects.project",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="review.run"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "stage", "document"], name="review_queue")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="sweep",
            constraint=models.UniqueConstraint(fields=("project", "request_id"), name="one_sweep"),
        ),
        migrations.AddConstraint(
            model_name="storedstep",
            constraint=models.UniqueConstraint(fields=("document", "request_id"), name="one_step"),
        ),
    ]
