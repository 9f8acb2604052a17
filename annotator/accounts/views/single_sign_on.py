"""To the provider and back. It says who someone is; only a one-time link or their password gives them an account."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import authenticate
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_http_methods

from annotator import access_log, environment
from annotator.access_log import Event
from annotator.accounts import identities, oidc, people, sessions, tokens
from annotator.accounts.oidc import Person
from annotator.accounts.views import links
from annotator.core import access
from annotator.models import Link, User

View = Callable[[HttpRequest], HttpResponse]
_VOUCHED = "vouched for by the provider"
CONFIRM_WITHIN_SECONDS = 600


def _with_provider(view: View) -> View:
    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        if not settings.TDAG_OIDC:
            return redirect("sign-in")
        try:
            return view(request)
        except oidc.ProviderError as error:
            return _refused(request, str(error))

    return guarded


@_with_provider
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    """A link leads here, since the content policy lets no form lead to another site. It changes no account."""
    purpose: dict[str, Any] = {"next": reverse("home")}
    if url_has_allowed_host_and_scheme(wanted := request.GET.get("next"), request.get_host(), request.is_secure()):
        purpose["next"] = wanted
    afresh = bool(request.session.get(sessions.SIGNED_OUT))
    if secret := request.GET.get("link"):
        if (link := people.find_link(secret)) is None:
            return links.dead_link(request)
        purpose["link"], afresh = tokens.digest(secret), afresh or link.user is not None
    elif "connect" in request.GET and request.user.is_authenticated:
        purpose["account"], afresh = request.user.pk, True
    # The provider knows one address for this site, whichever name the browser reached it by.
    origin = environment.origin_of(settings.TDAG_URL) if settings.TDAG_URL else ""
    callback_url = request.build_absolute_uri(origin + reverse("oidc-callback"))
    return redirect(oidc.address_to_ask(request, callback=callback_url, purpose=purpose, afresh=afresh))


@_with_provider
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    purpose = oidc.purpose_of(request)
    try:
        person = oidc.person_of(request)
    except oidc.UntrustedAnswerError as error:
        access_log.record(Event.SIGN_IN_REFUSED, str(error).partition(". ")[0])
        raise
    owner = identities.owner_of(person)
    if owner and not owner.is_active:
        with access_log.arrival_of(owner):
            access_log.record(Event.SIGN_IN_REFUSED, "The account is deactivated")
        return _refused(request, "Your account on this site is deactivated. A site admin can make it active again.")
    if "link" in purpose or "account" in purpose:
        request.session[_VOUCHED] = purpose | {"person": person, "until": time.time() + CONFIRM_WITHIN_SECONDS}
        return redirect("oidc-confirm")
    if owner is None:
        access_log.record(Event.SIGN_IN_REFUSED, f"No account is connected to “{person.label}” ({person.subject})")
        request.session[sessions.SIGNED_OUT] = True  # So that they can try again as someone else.
        advice = "Ask a manager of your project for an invitation, or for a link to the account that you have."
        return _refused(request, f"The provider knows you as “{person.label}”, who has no account here. {advice}")
    sessions.begin(request, owner, sessions.PROVIDER)
    return redirect(purpose["next"])


@_with_provider
@require_http_methods(["GET", "HEAD", "POST"])
def confirm(request: HttpRequest) -> HttpResponse:
    """Nothing is used up or connected until the person has seen whom the provider named, and has agreed."""
    vouched = request.session.get(_VOUCHED)
    if not vouched or vouched["until"] < time.time():
        return _refused(request, "This step is done already, or has waited too long. An unused link still works.")
    person = Person(*vouched["person"])
    if request.method == "POST" and request.POST.get("seen") != _fingerprint(vouched):
        messages.warning(request, "Nothing was changed: another sign-in has been begun in this browser since.")
        return redirect("oidc-confirm")
    context = {"provider": settings.TDAG_OIDC, "person": person, "seen": _fingerprint(vouched)}
    if "account" in vouched:
        if request.user.pk != vouched["account"]:
            return _refused(request, "Nothing was connected, because you are no longer signed in to that account.")
        return _connect_own(request, person, context)
    link = people.link_with_digest(vouched["link"])
    return _use_link(request, link, person, context | {"link": link}) if link else links.dead_link(request)


class PasswordForm(forms.Form):
    """Whoever finds a browser signed in must not be able to make the account theirs."""

    password = forms.CharField(
        label="Your password on this site",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request

    def clean_password(self) -> None:
        if not authenticate(self.request, username=str(self.request.user), password=self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


def _connect_own(request: HttpRequest, person: Person, context: dict[str, Any]) -> HttpResponse:
    user, form = access.signed_in(request.user), PasswordForm(request)
    if not form.is_valid():
        return render(request, "accounts/confirm_identity.html", context | {"form": form, "account": user})
    identities.connect(user=user, person=person)
    del request.session[_VOUCHED]
    messages.success(request, f"You can now sign in with {oidc.provider().name}.")
    return redirect("account")


def _use_link(request: HttpRequest, link: Link, person: Person, context: dict[str, Any]) -> HttpResponse:
    owner = identities.owner_of(person)
    if link.user and owner not in (None, link.user):
        return _refused(request, f"“{person.label}” is connected to the account {owner}. The link is still unused.")
    account, data = link.user or owner, request.POST if request.method == "POST" else None
    form = None if account else links.NameForm(data, initial={"username": person.label.partition("@")[0]})
    if data is None or (form and not form.is_valid()):
        return render(request, "accounts/confirm_identity.html", context | {"form": form, "account": account})
    user: User = form.save(commit=False) if form else account  # type: ignore[assignment]
    with transaction.atomic():
        if form:
            user.set_unusable_password()
        links.redeem(link=link, user=user)
        if link.user or form:
            identities.hand_over(user=user, person=person)
    del request.session[_VOUCHED]
    sessions.begin(request, user, sessions.PROVIDER)
    return links.onward(link)


def _fingerprint(vouched: dict[str, Any]) -> str:
    return tokens.digest(ascii(vouched))


def _refused(request: HttpRequest, reason: str) -> HttpResponse:
    return render(request, "accounts/not_signed_in.html", {"reason": reason}, status=403)


urlpatterns = [
    path("sign-in/oidc/", start, name="oidc-start"),
    path("sign-in/oidc/callback/", callback, name="oidc-callback"),
    path("sign-in/oidc/confirm/", confirm, name="oidc-confirm"),
]
