"""Signing in, one-time links, and a person's own password and tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator.accounts import people, shown_once, tokens
from annotator.core import access
from annotator.models import Link, Token, User
from annotator.projects import members


class SignInForm(auth_forms.AuthenticationForm):
    username = forms.CharField(widget=forms.TextInput({"autofocus": True, "autocomplete": "username"}))


class NewAccountForm(auth_forms.UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "You sign in with it, and it labels your work in reports and exports."}

    def clean_username(self) -> str:
        imported = people.imported_accounts().filter(username__iexact=self.cleaned_data["username"]).first()
        if imported:
            raise forms.ValidationError(
                f"Imported work already carries the name “{imported}”. If that work is yours, ask whoever invited you "
                f"to add “{imported}” as a member and send you its password link. Otherwise choose another name."
            )
        return super().clean_username()


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": "What the token is for"}


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_admin=people.has_admin(), **kwargs)


@login_not_required
@never_cache
def use_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = people.find_link(secret)
    if link is None:
        return render(request, "accounts/dead_link.html", status=404)
    data = request.POST if request.method == "POST" else None
    form: Any = None
    if link.user:
        form = auth_forms.SetPasswordForm(link.user, data)
    elif link.purpose == Link.Purpose.FIRST_ADMIN or not request.user.is_authenticated:
        form = NewAccountForm(data)
    elif not members.would_gain(invitation=link, user=access.signed_in(request.user)):
        return render(request, "accounts/link.html", {"link": link, "has_role": True})
    if data is None or (form and not form.is_valid()):
        return render(request, "accounts/link.html", {"link": link, "form": form})
    if form:
        login(request, _redeem(link=link, user=form.save(commit=False)))
    else:
        _redeem(link=link, user=access.signed_in(request.user))
        messages.success(request, f"You are now {link.role} in {link.project}.")
    return redirect("project", link.project_id) if link.project_id else redirect("home")


def _redeem(*, link: Link, user: User) -> User:
    return members.accept(invitation=link, user=user) if link.project else people.redeem(link=link, user=user)


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request.user)
    password_form = auth_forms.PasswordChangeForm(user, request.POST if "old_password" in request.POST else None)
    password_form.fields["old_password"].widget.attrs.pop("autofocus")
    if password_form.is_valid():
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
    context = {"password_form": password_form, "token_form": token_form, "secret": shown_once.take(request)}
    return render(request, "accounts/account.html", context | {"tokens": user.tokens.order_by("pk")})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.revoke(user=access.signed_in(request.user), token_id=token_id)
    messages.success(request, "The token is revoked.")
    return redirect("account")


urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", login_not_required(LogoutView.as_view(next_page="sign-in")), name="sign-out"),
    path("link/<str:secret>/", use_link, name="link"),
    path("account/", account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", revoke_token, name="revoke-token"),
]
