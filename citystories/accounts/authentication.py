"""`Authorization: Token …` for the API."""

from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from citystories.accounts.keys import holder
from citystories.accounts.models import Key, User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        user = holder(kind=Key.Kind.API, secret=key)
        if user is None:
            raise exceptions.AuthenticationFailed(
                _("This token is unknown, or was replaced or revoked.")
            )
        return user, key
