"""Refusals that no view should have to think of."""

from collections.abc import Callable

from django.core.exceptions import BadRequest
from django.db import DataError
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from citystories.accounts.throttling import TooManyTries


class WaitingPage(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        if not isinstance(error, TooManyTries):
            return None
        response = render(request, "429.html", {"refusal": error.detail}, status=429)
        response["Retry-After"] = str(error.wait)
        return response


class UnsearchableInput:
    """What a database fails on, even in a search: NUL in PostgreSQL, and a huge id in SQLite."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if "\0" in request.path:
            raise Http404
        if "%00" in request.META.get("QUERY_STRING", ""):
            query = request.GET.copy()
            for name, values in request.GET.lists():
                query.setlist(name, [value.replace("\0", "") for value in values])
            request.GET = query  # type: ignore[assignment]
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        # Django finds nothing by such an id in `pk=`, but passes it on in `__in` and to a key.
        if isinstance(error, OverflowError) and "SQLite INTEGER" in str(error):
            raise Http404 from error
        if isinstance(error, DataError) and "NUL" in str(error):  # From a form's raw field.
            raise BadRequest from error
