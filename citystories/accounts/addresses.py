"""Where a request comes from."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest
from rest_framework.request import Request


def _read(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def client_address(request: HttpRequest | Request) -> str:
    """Each proxy appends its caller to X-Forwarded-For. What stands before that may be forged."""
    address = _read(request.META.get("REMOTE_ADDR", ""))
    if settings.PROXIES and address and not address.is_global:
        callers = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        address = _read(callers[-settings.PROXIES :][0]) or address
    if isinstance(address, IPv6Address):  # One household has a whole network of them.
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)
