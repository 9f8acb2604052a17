"""Which migrations a database has had, and the tables that result."""

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from inference.errors import InputError


def is_blank(database: BaseDatabaseWrapper) -> bool:
    return not MigrationRecorder(database).applied_migrations()


def is_behind(database: BaseDatabaseWrapper, name: str) -> bool:
    """Whether migrations are due. A database from a later release, which we might damage, is refused."""
    executor = MigrationExecutor(database)
    loader = executor.loader
    if any(key[0] == "annotator" and key not in loader.disk_migrations for key in loader.applied_migrations):
        raise InputError(f"{name} was written by a newer release of TDAG Annotator. Upgrade to open it.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def models_of(database: BaseDatabaseWrapper) -> list[type[Model]]:
    """The models as this database has them, which before an upgrade is not as the code has them."""
    loader = MigrationLoader(database)
    state = loader.project_state([key for key in loader.applied_migrations if key in loader.graph.nodes])
    return list(state.apps.get_models(include_auto_created=True))
