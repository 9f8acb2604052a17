"""Inserting many rows while holding the write lock briefly.

`bulk_create` spends most of its time in Python, inside the transaction. Here that work comes first.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models


class PreparedRows:
    """Unsaved instances as database values. The `late` columns, foreign keys, are filled in on insertion."""

    def __init__(self, model: type[models.Model], instances: Iterable[models.Model], late: Sequence[str]) -> None:
        self._database = database = connections[DEFAULT_DB_ALIAS]
        fields = [field for field in model._meta.concrete_fields if not field.primary_key and field.column not in late]
        columns = ", ".join(database.ops.quote_name(str(name)) for name in [*late, *(field.column for field in fields)])
        marks = ", ".join(["%s"] * (len(late) + len(fields)))
        self._sql = f"INSERT INTO {database.ops.quote_name(model._meta.db_table)} ({columns}) VALUES ({marks})"
        # The driver takes numbers and strings as they are.
        adapted = [
            (position, field)
            for position, field in enumerate(fields)
            if isinstance(field, models.JSONField | models.DateTimeField)
        ]
        values_of = attrgetter(*(field.attname for field in fields))
        self._rows: list[list[Any]] = []
        for instance in instances:
            row = list(values_of(instance))
            for position, field in adapted:
                row[position] = field.get_db_prep_save(row[position], database)
            self._rows.append(row)

    def insert(self, late_values: Iterable[Sequence[int]]) -> None:
        with self._database.cursor() as cursor:
            rows: Any = ((*late, *row) for late, row in zip(late_values, self._rows, strict=True))
            cursor.executemany(self._sql, rows)
