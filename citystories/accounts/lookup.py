"""Who is asking. Every request does this, and through the ORM it took a third of an answer."""

import json
from functools import cache
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.db import connection, models
from django.http import HttpRequest
from django.utils import timezone

from citystories.accounts.models import User
from citystories.accounts.throttling import try_password
from citystories.prepared import preparing_cursor

READERS: dict[type, Any] = {models.JSONField: json.loads, models.BooleanField: bool}


@cache
def loaded_fields() -> list[tuple[str, Any]]:
    """All but the times, which load when they are first read."""
    return [
        (field.attname, READERS.get(type(field)))
        for field in User._meta.concrete_fields
        if not isinstance(field, models.DateTimeField)
    ]


def active_user(condition: str, *params: Any) -> User | None:
    names = [name for name, _read in loaded_fields()]
    with preparing_cursor() as cursor:
        sql = f"SELECT {', '.join(names)} FROM accounts_user WHERE is_active AND {condition}"
        cursor.execute(sql, params)
        found = cursor.fetchone()
    if found is None:
        return None
    cells = zip(loaded_fields(), found, strict=True)
    values = [read(cell) if read else cell for (_name, read), cell in cells]
    return User.from_db(connection.alias, names, values)


class Backend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        tries = try_password(request, username or "") if request else None
        user = super().authenticate(request, username, password, **kwargs)
        if user and tries:
            tries.delete()
        return user

    def get_user(self, user_id: int) -> User | None:
        return active_user("id = %s", user_id)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        with preparing_cursor() as cursor:
            cursor.execute(
                "SELECT session_data FROM django_session"
                " WHERE session_key = %s AND expire_date > %s",
                [self.session_key, connection.ops.adapt_datetimefield_value(timezone.now())],
            )
            found = cursor.fetchone()
        return self.decode(found[0]) if found else super().load()
