"""A person's own password, single sign-on and tokens."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator.accounts import identities, shown_once, tokens
from annotator.core import access
from annotator.models import Token


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": "What the token is for"}


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request.user)
    password_form = auth_forms.PasswordChangeForm(user, request.POST if "old_password" in request.POST else None)
    password_form.fields["old_password"].widget.attrs.pop("autofocus")
    has_password = settings.TDAG_PASSWORDS and user.has_usable_password()
    if has_password and password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(
            request,
            "Your password is changed. Your other sign-ins, API tokens and unused links have ended.",
        )
        return redirect("account")
    token_form = TokenForm(request.POST if "name" in request.POST else None)
    if token_form.is_valid():
        _, secret = tokens.create(user=user, name=token_form.cleaned_data["name"])
        label = "Copy the new token now. It is not shown again."
        shown_once.show_next(request, page=request.path, secret=secret, label=label)
        return redirect("account")
    context = {
        "password_form": password_form if has_password else None,
        "provider": settings.TDAG_OIDC,
        "identity": identities.of(user),
        "token_form": token_form,
        "secret": shown_once.take(request),
        "tokens": user.tokens.order_by("pk"),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.revoke(user=access.signed_in(request.user), token_id=token_id)
    messages.success(request, "The token is revoked.")
    return redirect("account")


urlpatterns = [
    path("account/", account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", revoke_token, name="revoke-token"),
]
