"""Triggers with which the database itself refuses to change or delete an entry.

`serve` sets them each time it starts. A migration would not do: a backup of PostgreSQL carries only tables and rows.
"""

from django.db import connection

_REFUSAL = "'The access log only grows.'"
_STATEMENTS = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS access_log_no_{verb} BEFORE {verb} ON annotator_accessentry"
        f" BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
        for verb in ("update", "delete")
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION access_log_only_grows() RETURNS trigger LANGUAGE plpgsql"
        f" AS $$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$",
        "CREATE OR REPLACE TRIGGER access_log_only_grows BEFORE UPDATE OR DELETE ON annotator_accessentry"
        " FOR EACH STATEMENT EXECUTE FUNCTION access_log_only_grows()",
    ],
}


def install() -> None:
    with connection.cursor() as cursor:
        for statement in _STATEMENTS[connection.vendor]:
            cursor.execute(statement)
