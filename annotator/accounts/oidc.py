"""Asking an OpenID Connect provider who someone is: the code flow with PKCE. Authlib checks the answer."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest

from annotator.environment import Provider
from inference.errors import InputError

logger = logging.getLogger(__name__)
TIMEOUT_SECONDS = 10
_TELL_ADMIN = "If this happens again, tell whoever runs this site."
_CLAIMS = {
    "iss": "names another issuer",
    "aud": "is meant for another application",
    "azp": "is meant for another application",
    "nonce": "belongs to another sign-in",
    "exp": "has expired",
}


class Person(NamedTuple):
    """Whom the provider vouches for. Only `subject` identifies them: a name or an email address can change hands."""

    subject: str
    label: str


class ProviderError(InputError):
    """The provider could not be asked, or vouched for nobody."""


class UntrustedAnswerError(ProviderError):
    """An ID token came, and did not pass its checks."""


def provider() -> Provider:
    """Only for code that runs when there is one."""
    assert settings.TDAG_OIDC
    return settings.TDAG_OIDC


def address_to_ask(request: HttpRequest, *, callback: str, purpose: dict[str, Any], afresh: bool) -> str:
    """Where to send the browser. With `afresh`, the provider must not rely on an earlier sign-in of its own."""
    options: dict[str, Any] = {"prompt": "login"} if afresh else {}
    if settings.TDAG_IDLE_SECONDS:
        # Otherwise whoever sits down after a session has ended would be let straight back in.
        options["max_age"] = max(1, int(settings.TDAG_IDLE_SECONDS))
    client = _client(provider())
    with _explaining():
        asked = client.create_authorization_url(callback, **options)
    client.save_authorize_data(request, redirect_uri=callback, purpose=purpose, **asked)
    return asked["url"]


def purpose_of(request: HttpRequest) -> dict[str, Any]:
    """What the sign-in that `request` answers was begun for. Only the browser that began it has its state."""
    begun = _client(provider()).framework.get_state_data(request.session, request.GET.get("state"))
    if not begun:
        raise ProviderError("This sign-in was not begun in this browser, is too old, or has been used already.")
    return begun["purpose"]


def person_of(request: HttpRequest) -> Person:
    client = _client(provider())
    with _explaining():
        token = client.authorize_access_token(request)
        claims = token.get("userinfo") if "id_token" in token else None
        if not claims or not isinstance(subject := claims.get("sub"), str) or not 0 < len(subject) <= 255:
            raise UntrustedAnswerError(f"The provider’s answer does not say who you are. {_TELL_ADMIN}")
        if not _label(claims) and "userinfo_endpoint" in client.server_metadata:
            claims = client.userinfo(token=token)
    return Person(subject, _label(claims) or subject)


def _label(claims: dict[str, Any]) -> str:
    return str(claims.get("preferred_username") or claims.get("name") or "")[:255]


@cache
def _client(chosen: Provider) -> Any:
    """It keeps the provider's metadata and keys, and fetches the keys again when it meets a new one."""
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        issuer=chosen.issuer,
        server_metadata_url=f"{chosen.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_id=chosen.client_id,
        client_secret=chosen.client_secret or None,
        client_kwargs={"scope": "openid profile", "code_challenge_method": "S256", "default_timeout": TIMEOUT_SECONDS},
    )


@contextmanager
def _explaining() -> Iterator[None]:
    """Give the person a plain reason, and the server's log the exact one."""
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError
    from requests import RequestException

    try:
        yield
    except (AuthlibBaseError, JoseError, RequestException) as error:
        logger.warning("Single sign-on failed: %.500r", error if isinstance(error, RequestException) else str(error))
        if isinstance(error, RequestException):
            raise ProviderError(f"The provider cannot be reached, or gave no proper answer. {_TELL_ADMIN}") from error
        raise _refusal(error) from error


def _refusal(error: Any) -> ProviderError:
    from authlib.integrations.base_client.errors import InvalidIDTokenError, MismatchingIssuerError
    from joserfc.errors import JoseError

    if isinstance(error, InvalidIDTokenError | JoseError):
        reason = _CLAIMS.get(getattr(error.__cause__ or error, "claim", ""), "did not pass its checks")
        return UntrustedAnswerError(f"The provider’s answer {reason}. {_TELL_ADMIN}")
    if isinstance(error, MismatchingIssuerError):
        return ProviderError("The provider calls itself by another name than this site’s TDAG_OIDC_ISSUER.")
    if error.error == "access_denied":
        return ProviderError("The sign-in was cancelled, or the provider does not let you use this site.")
    if error.error == "invalid_client":
        return ProviderError("The provider does not accept this site’s TDAG_OIDC_CLIENT_ID or TDAG_OIDC_CLIENT_SECRET.")
    return ProviderError(f"The provider refused the sign-in. {_TELL_ADMIN}")
