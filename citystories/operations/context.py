from typing import Any

from django.http import HttpRequest

from citystories.operations.findings import warnings
from citystories.operations.institution import current
from citystories.operations.mail import can_mail


def context(request: HttpRequest) -> dict[str, Any]:
    """Functions, which cost nothing until a template names them."""
    return {"institution": current, "can_mail": can_mail, "site_warnings": warnings}
