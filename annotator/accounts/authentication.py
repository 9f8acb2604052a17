"""Personal tokens, sent as `Authorization: Bearer TOKEN`."""

from rest_framework import authentication, exceptions

from annotator.accounts import tokens
from annotator.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = tokens.owner_of(key)
        if user is None:
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.")
        return user, None
