"""Every route of the URLconf, and a request to it that leaves nothing behind."""

import re
from dataclasses import dataclass

from django.db import connection, transaction
from django.http import SimpleCookie
from django.test import Client
from django.urls import URLResolver, get_resolver

from citystories.accounts.keys import issue_key

BOOKKEEPING = "django_session|accounts_tally"
WRITE = re.compile(rf'\s*(INSERT|UPDATE|DELETE)\b(?! (INTO |FROM )?"?({BOOKKEEPING}))', re.I)
LOCK = re.compile(r"SET (\w+) = \1 WHERE")


def routes(patterns=None, before=""):
    """Each as `items/<pk>/`, with its methods. A plain view is tried with GET and POST."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        part = re.sub(r"\(\?P(<\w+>).*?\)", r"\1", str(pattern.pattern)).strip("^$")
        route = before + re.sub(r"<\w+:", "<", part)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        elif view := getattr(pattern.callback, "cls", None):
            offered = getattr(pattern.callback, "actions", None) or dir(view)
            known = {"get", "post", "put", "patch", "delete"} & {*view.http_method_names}
            yield route, sorted(method.upper() for method in known & {*offered})
        else:
            yield route, ["GET", "POST"]


def address_of(route, values):
    """Each parameter takes the value of the longest key that the route so far ends with.

    A key that is a whole route holds values for that route alone.
    """
    values = values | values.get(route, {})

    def fill(parameter):
        keys = [key for key in values if f"/{route[: parameter.end()]}".endswith(key)]
        assert keys, f"Say in shelves.py what {parameter[0]} stands for in {route}"
        return str(values[max(keys, key=len)])

    return "/" + re.sub(r"<\w+>", fill, route)


@dataclass
class Reply:
    status: int
    path: str  # Where redirects led.
    text: str  # Headers and body.
    writes: list[str]


class Caller:
    """Pages are asked with a person's cookie, and the API with their token."""

    def __init__(self, people):
        self.client, self.sessions, self.tokens = Client(), {}, {}
        for role, user in people.items():
            self.client.cookies = SimpleCookie()
            self.client.force_login(user)
            self.sessions[role] = {"sessionid": self.client.session.session_key}
            self.tokens[role] = {"Authorization": f"Token {issue_key(kind='api', user=user)}"}

    def ask(self, role, method, address, *, follow=False, **request):
        is_api, writes = address.startswith("/api/"), []
        self.client.cookies = SimpleCookie({} if is_api else self.sessions.get(role, {}))
        headers = self.tokens.get(role) if is_api else None

        def note_writes(execute, sql, params, many, context):
            result = execute(sql, params, many, context)
            if WRITE.match(sql) and not LOCK.search(sql):
                writes.append(sql[:60])
            return result

        with transaction.atomic(), connection.execute_wrapper(note_writes):
            response = self.client.generic(method, address, headers=headers, **request)
            path = response.get("Location", address)
            if follow and response.status_code == 302 and not path.startswith("/sign-in/"):
                response = self.client.get(path)
            text = f"{response.headers} {response.getvalue().decode(errors='replace')}"
            transaction.set_rollback(True)
        return Reply(response.status_code, response.get("Location", path), text, writes)
