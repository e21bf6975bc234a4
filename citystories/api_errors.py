"""Rules refuse with Django's ValidationError; the API turns that into a 400."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from citystories.tables import TableError


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ValidationError):
        by_field = hasattr(error, "error_dict")
        error = exceptions.ValidationError(
            serializers.as_serializer_error(error)
            if by_field
            else {"detail": " ".join(error.messages)}
        )
    elif isinstance(error, TableError):
        error = exceptions.ValidationError({"detail": str(error)})
    return views.exception_handler(error, context)
