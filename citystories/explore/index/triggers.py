"""Triggers that queue an item for indexing, so that no import or bulk update can forget to."""

from typing import Any, NamedTuple

from django.db import connections

from citystories.explore.index import fulltext

_PUBLISHED = "({0}.status = 'accepted' AND NOT {0}.embargoed)"
_WAS, _IS = _PUBLISHED.format("OLD"), _PUBLISHED.format("NEW")


def _differs(*columns: str) -> str:
    return f"({' OR '.join(f'OLD.{c} IS DISTINCT FROM NEW.{c}' for c in columns)})"


class Trigger(NamedTuple):
    table: str
    event: str
    item: str
    retracts: str = "FALSE"
    when: str = "TRUE"

    @property
    def name(self) -> str:
        return f"index_{self.table}_{self.event.lower()}"


_RESTRICTED = _differs("status", "embargo_until", "is_sensitive", "collection_id")
_RESTATED = _differs("status", "embargoed", "field", "value", "source")
TRIGGERS = [
    Trigger("archive_item", "INSERT", "NEW.id"),  # Its `SearchText` comes in the same transaction.
    Trigger("archive_item", "UPDATE", "NEW.id", _RESTRICTED),
    Trigger("archive_item", "DELETE", "OLD.id", "TRUE"),
    Trigger("archive_searchtext", "UPDATE", "NEW.item_id"),
    Trigger("archive_statement", "INSERT", "NEW.item_id", when=_IS),
    Trigger(
        "archive_statement", "UPDATE", "NEW.item_id", _WAS, f"({_WAS} OR {_IS}) AND {_RESTATED}"
    ),
    Trigger("archive_statement", "DELETE", "OLD.item_id", "TRUE", _WAS),
    Trigger("knowledge_reading", "INSERT", "NEW.item_id", when="trim(NEW.words) <> ''"),
    Trigger("knowledge_reading", "UPDATE", "NEW.item_id", when=_differs("words")),
    Trigger("knowledge_reading", "DELETE", "OLD.item_id"),
    Trigger("knowledge_mention", "INSERT", "NEW.item_id"),
    Trigger("knowledge_mention", "UPDATE", "NEW.item_id"),
    Trigger("knowledge_mention", "DELETE", "OLD.item_id"),
]
QUEUE_ALL = """
    INSERT INTO explore_change (item, retracts)
    SELECT id, FALSE FROM archive_item UNION SELECT item, FALSE FROM explore_entry ORDER BY 1
"""


def remove(*, using: str, plan: Any = None, **_signal: Any) -> None:
    """Before migrations: SQLite alters a table by replacing it, which triggers hinder."""
    if plan and connections[using].vendor == "sqlite":
        with connections[using].cursor() as cursor:
            for trigger in TRIGGERS:
                cursor.execute(f"DROP TRIGGER IF EXISTS {trigger.name}")


def install(*, using: str, plan: Any = None, **_signal: Any) -> None:
    """After migrations. These may have changed any item, so all are indexed anew."""
    connection = connections[using]
    needed = {"explore_change", *(trigger.table for trigger in TRIGGERS)}
    if not needed <= set(connection.introspection.table_names()):
        return
    with connection.cursor() as cursor:
        for statement in fulltext.engine(connection.vendor).schema:
            cursor.execute(statement)
        for trigger in TRIGGERS:
            cursor.execute((_sqlite if connection.vendor == "sqlite" else _postgresql)(trigger))
        if plan:
            cursor.execute(QUEUE_ALL)


def _queue(trigger: Trigger) -> str:
    return (
        f"INSERT INTO explore_change (item, retracts) VALUES ({trigger.item}, {trigger.retracts});"
    )


def _sqlite(trigger: Trigger) -> str:
    return f"""
        CREATE TRIGGER IF NOT EXISTS {trigger.name} AFTER {trigger.event} ON {trigger.table}
        WHEN {trigger.when} BEGIN {_queue(trigger)} END
    """.replace("IS DISTINCT FROM", "IS NOT")


def _postgresql(trigger: Trigger) -> str:
    # The condition is in the function, since a WHEN would stop migrations from altering a column.
    return f"""
        CREATE OR REPLACE FUNCTION {trigger.name}() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN IF {trigger.when} THEN {_queue(trigger)} END IF; RETURN NULL; END $$;
        CREATE OR REPLACE TRIGGER {trigger.name} AFTER {trigger.event} ON {trigger.table}
        FOR EACH ROW EXECUTE FUNCTION {trigger.name}()
    """
