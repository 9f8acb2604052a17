"""Personal tokens, sent as `Authorization: Bearer TOKEN`."""

from rest_framework import authentication, exceptions

from annotator.accounts import tokens
from annotator.models import Token, User


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = tokens.find(key)
        if token is None:
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.")
        return token.user, token
