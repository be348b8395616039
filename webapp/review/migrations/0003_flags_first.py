"""A flag now decides a document's stage before its undecided differences do."""

import json
from typing import Any

from django.db import migrations, models
from django.db.models import F


def _has_flag(sources: str) -> bool:
    return any(
        item.get("flagged")
        for layer in json.loads(sources).values()
        for item in (*layer.get("entities", ()), *layer.get("relations", ()))
    )


def flags_first(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("review", "Adjudication").objects
    rows.filter(stage__in=[2, 3]).update(stage=5 - F("stage"))
    sources = apps.get_model("review", "Sources").objects.filter(
        pk__in=rows.filter(stage=3).values("pk"), layers__contains='"flagged"'
    )
    for pk in [
        pk for pk, text in sources.values_list("pk", "layers").iterator() if _has_flag(text)
    ]:
        rows.filter(pk=pk).update(stage=2)


def differences_first(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("review", "Adjudication").objects.filter(stage__in=[2, 3])
    rows.filter(undecided=0).update(stage=3)
    rows.filter(undecided__gt=0).update(stage=2)


class Migration(migrations.Migration):
    dependencies = [("review", "0002_fixes")]

    operations = [
        migrations.AlterField(
            model_name="adjudication",
            name="stage",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (0, "Open"),
                    (1, "Opposites"),
                    (2, "Flagged"),
                    (3, "Differences"),
                    (4, "Decided"),
                    (5, "Agreed"),
                    (6, "Finished"),
                ]
            ),
        ),
        migrations.RunPython(flags_first, differences_first),
    ]
