"""Copy whole tables between an SQLite file and the site's own database, whichever kind that is."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BinaryField, Model
from django.db.utils import ConnectionHandler


@contextmanager
def open_file(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """An SQLite file as a second database."""
    database = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})["default"]
    database.alias = str(path)
    connections[database.alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[database.alias]


def create(models: Sequence[type[Model]], target: BaseDatabaseWrapper) -> None:
    with target.schema_editor() as editor:
        for model in models:
            if not model._meta.auto_created:  # A many-to-many table comes with its owner.
                editor.create_model(model)


def copy(models: Sequence[type[Model]], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Insert every row as it stands. `bulk_create` would not do: it sets the timestamps afresh."""
    quote = target.ops.quote_name
    for model in models:
        fields = [field for field in model._meta.concrete_fields if not field.generated]
        columns = ", ".join(quote(str(field.column)) for field in fields)
        insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
        size = 1 if any(isinstance(field, BinaryField) for field in fields) else 200
        stored = model._base_manager.using(source.alias).order_by().values_list(*(field.attname for field in fields))
        rows = (
            [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
            for row in stored.iterator(chunk_size=size)
        )
        with target.cursor() as cursor:
            while batch := list(islice(rows, size)):
                cursor.executemany(insert, batch)
