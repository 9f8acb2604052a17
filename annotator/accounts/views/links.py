"""Using a one-time link: an invitation, the first admin's, or one that opens an account."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from annotator import access_log
from annotator.accounts import passwords, people, sessions
from annotator.core import access
from annotator.models import Link, User
from annotator.projects import members


class NameForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "It labels your work in reports and exports."}

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if imported := people.imported_accounts().filter(username__iexact=name).first():
            raise forms.ValidationError(
                f"Imported work already carries the name “{imported}”. If that work is yours, ask whoever invited you "
                f"to add “{imported}” as a member and send you its {people.link_name()}. Otherwise choose another name."
            )
        if User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError("That name is taken.")
        return name


class NewAccountForm(NameForm, auth_forms.UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "You sign in with it, and it labels your work in reports and exports."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = passwords.rules_for_new_account()


@login_not_required
@never_cache
def use_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = people.find_link(secret)
    if link is None:
        return dead_link(request)
    context = {"link": link, "secret": secret, "provider": settings.TDAG_OIDC}
    if link.project and request.user.is_authenticated:
        return _join(request, link, context)
    form: Any = None
    if settings.TDAG_PASSWORDS:
        data = request.POST if request.method == "POST" else None
        form = auth_forms.SetPasswordForm(link.user, data) if link.user else NewAccountForm(data)
    if not (form and form.is_valid()):
        return render(request, "accounts/link.html", context | {"form": form})
    sessions.begin(request, redeem(link=link, user=form.save(commit=False)), sessions.PASSWORD)
    return onward(link)


def _join(request: HttpRequest, link: Link, context: dict[str, Any]) -> HttpResponse:
    user = access.signed_in(request.user)
    has_role = not members.would_gain(invitation=link, user=user)
    if has_role or request.method != "POST":
        return render(request, "accounts/link.html", context | {"is_joining": True, "has_role": has_role})
    redeem(link=link, user=user)
    messages.success(request, f"You are now {link.role} in {link.project}.")
    return onward(link)


def redeem(*, link: Link, user: User) -> User:
    with access_log.arrival_of(user):
        return members.accept(invitation=link, user=user) if link.project else people.redeem(link=link, user=user)


def onward(link: Link) -> HttpResponse:
    return redirect("project", link.project_id) if link.project_id else redirect("home")


def dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", status=404)


urlpatterns = [path("link/<str:secret>/", use_link, name="link")]
