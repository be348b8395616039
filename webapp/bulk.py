"""Writing many rows of plain values. Django's own bulk methods take several times as long."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model


def insert(model: type[Model], columns: str, rows: Sequence[tuple[Any, ...]], **same: Any) -> None:
    """`same` holds the columns that have one value in all rows. Defaults do not apply."""
    if rows:
        names, values = ", ".join([columns, *same]), tuple(same.values())
        places = ", ".join(["%s"] * (len(rows[0]) + len(values)))
        statement = f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({places})"
        with connection.cursor() as cursor:
            cursor.executemany(statement, [row + values for row in rows])


def update(model: type[Model], column: str, values: dict[int, Any]) -> None:
    """Set one column, by primary key."""
    statement = f"UPDATE {model._meta.db_table} SET {column} = %s WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(value, pk) for pk, value in values.items()])


def json(value: object) -> Any:
    """A value for a `JSONField`."""
    return connection.ops.adapt_json_value(value, None)
