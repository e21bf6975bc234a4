"""What came of a form or a body, so that a refusal is not timed as if it were the work."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

from django.contrib.messages import WARNING
from django.contrib.messages.storage.base import BaseStorage
from django.forms import BaseForm
from django.http import HttpRequest


@dataclass
class Seen:
    errors: list[str] = field(default_factory=list)
    is_form_read: bool = False


@contextmanager
def watching():
    """For a form's errors, for warnings on the next page, and whether the form is read at all."""
    seen = Seen()
    add_error, add_message, read = (
        BaseForm.add_error,
        BaseStorage.add,
        HttpRequest._load_post_and_files,
    )

    def error_added(form, name, error):
        seen.errors.append(f"{name or 'form'}: {error}")
        add_error(form, name, error)

    def message_added(storage, level, message, *tags):
        if level >= WARNING:
            seen.errors.append(str(message))
        add_message(storage, level, message, *tags)

    def form_read(request):
        seen.is_form_read = True
        read(request)

    with (
        patch.object(BaseForm, "add_error", error_added),
        patch.object(BaseStorage, "add", message_added),
        patch.object(HttpRequest, "_load_post_and_files", form_read),
    ):
        yield seen
