"""Signing in with a password, signing out, and how long a session has left."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotator import access_log
from annotator.accounts import people, sessions


class SignInForm(auth_forms.AuthenticationForm):
    username = forms.CharField(widget=forms.TextInput({"autofocus": True, "autocomplete": "username"}))


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        ways = {"provider": settings.TDAG_OIDC, "passwords": settings.TDAG_PASSWORDS}
        return super().get_context_data(has_admin=people.has_admin(), **ways, **kwargs)

    def form_valid(self, form: auth_forms.AuthenticationForm) -> HttpResponse:
        sessions.begin(self.request, form.get_user(), sessions.PASSWORD)
        return redirect(self.get_success_url())


class SignOut(LogoutView):
    next_page = "sign-in"

    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        user = request.user if request.user.is_authenticated else None
        response = super().post(request, *args, **kwargs)  # First: no fault in the log may keep someone signed in.
        if user:
            with access_log.arrival_of(user):
                access_log.record(access_log.Event.SIGNED_OUT)
        if settings.TDAG_OIDC:
            request.session[sessions.SIGNED_OUT] = True
        return response


@login_not_required
@require_safe
def session(request: Any) -> HttpResponse:
    """For static/idle.js. Like any request, it counts as activity unless it says that it is in the background."""
    request.session.note(request)
    state = {"user": request.user.pk, "seconds_left": request.session.seconds_left()}
    return JsonResponse(state | ({"csrf_token": get_token(request)} if request.user.is_authenticated else {}))


@require_safe
def signed_in_again(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/signed_in_again.html")


urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", login_not_required(SignOut.as_view()), name="sign-out"),
    path("session/", session, name="session"),
    path("signed-in-again/", signed_in_again, name="signed-in-again"),
]
