"""Make and check the secrets that stand for a person: API tokens, cards, the set-up link."""

import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from rest_framework.request import Request

from citystories.accounts.lookup import active_user
from citystories.accounts.models import Key, User, record


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_key(*, kind: str, user: User | None) -> str:
    """A new secret, shown this once. It replaces the person's earlier one of the same kind."""
    secret = secrets.token_hex(20)
    with transaction.atomic():
        Key.objects.filter(kind=kind, user=user).delete()
        Key.objects.create(digest=digest(secret), kind=kind, user=user)
    return secret


def revoke_token(*, user: User, by: User) -> bool:
    """Whether there was one."""
    with transaction.atomic():
        if revoked := bool(user.keys.filter(kind=Key.Kind.API).delete()[0]):
            record(by, "revoked token", user)
    return revoked


def holder(*, kind: str, secret: str) -> User | None:
    owner = "id = (SELECT user_id FROM accounts_key WHERE digest = %s AND kind = %s)"
    return active_user(owner, digest(secret), str(kind))


def password_link(user: User) -> str:
    """The path at which this person can choose a password: once, and within three days."""
    return reverse(
        "accounts:new-password", args=[user.pk, default_token_generator.make_token(user)]
    )


def whole_address(request: HttpRequest | Request, path: str) -> str:
    """For use on another device: the public address, even if staff came by another."""
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
