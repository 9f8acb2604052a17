"""What needs no provider. tests/browser/test_single_sign_on.py has one."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.urls import reverse

from annotator import environment
from annotator.accounts import people, sessions, tokens
from annotator.environment import Provider
from annotator.models import Identity, Role, User
from tests.cast import PASSWORD

ISSUER = "https://login.example.org"
SET_UP = {"TDAG_OIDC_ISSUER": ISSUER, "TDAG_OIDC_CLIENT_ID": "tdag"}


@pytest.fixture
def provider(settings):
    settings.TDAG_OIDC = Provider(ISSUER, "tdag", "secret")


@pytest.mark.parametrize(
    ("has_provider", "passwords", "able"),
    [(False, True, {"password", "both"}), (True, True, {"password", "both", "sso"}), (True, False, {"both", "sso"})],
)
def test_who_can_sign_in_follows_the_ways_that_are_turned_on(db, provider, settings, has_provider, passwords, able):
    settings.TDAG_OIDC, settings.TDAG_PASSWORDS = settings.TDAG_OIDC if has_provider else None, passwords
    for name in ("password", "both", "sso", "imported", "elsewhere", "closed"):
        user = User.objects.create_user(name, password=PASSWORD if name in ("password", "both") else None)
        if name not in ("password", "imported"):
            Identity.objects.create(user=user, issuer=ISSUER + "/old" * (name == "elsewhere"), subject=name)
    User.objects.filter(username="closed").update(is_active=False)
    assert {user.username for user in people.able_to_sign_in()} == able
    assert {user.username for user in User.objects.all() if user.can_sign_in} == able


def test_with_passwords_off_none_is_taken_or_set_and_their_sessions_end(cast, provider, settings, signed_in):
    before, bearer = signed_in(cast.ann), {"Authorization": f"Bearer {tokens.create(user=cast.bob, name='s')[1]}"}
    links = [people.invite(project=cast.project, role=Role.ANNOTATOR, issuer=cast.manager)[1]]
    links.append(people.password_link(user=cast.ann, issuer=cast.manager)[1])
    settings.TDAG_PASSWORDS = False
    accounts, client = list(User.objects.values()), Client()
    assert "takes no passwords" in client.post(reverse("sign-in"), {"username": "ann", "password": PASSWORD}).text
    twice = dict.fromkeys(["password1", "password2", "new_password1", "new_password2"], "another-horse-8")
    assert [client.post(link, twice | {"username": "kim"}).status_code for link in links] == [200, 200]
    change = {"old_password": PASSWORD, "new_password": "another-horse-8"}
    assert client.post(reverse("api:password"), change, "application/json", headers=bearer).status_code == 403
    assert list(User.objects.values()) == accounts
    assert [each.get(reverse("home")).status_code for each in (before, client)] == [302, 302]


def test_disconnecting_ends_the_session_but_cannot_shut_out_the_only_admin(cast, provider):
    root, clients = User.objects.create_superuser("root"), {}
    for user in (root, cast.ann):
        Identity.objects.create(user=user, issuer=ISSUER, subject=user.username)
        clients[user] = Client()
        clients[user].force_login(user, sessions.PROVIDER)
    assert clients[cast.ann].get(reverse("home")).status_code == 200
    for identity in Identity.objects.all():
        clients[root].post(reverse("admin:annotator_identity_delete", args=[identity.pk]), {"post": "yes"})
    assert [client.get(reverse("home")).status_code for client in clients.values()] == [200, 302]


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"TDAG_OIDC_ISSUER": ISSUER}, "needs both"),
        (SET_UP | {"TDAG_OIDC_ISSUER": "http://login.example.org"}, "may use http"),
        (SET_UP | {"TDAG_OIDC_ISSUER": f"{ISSUER}/.well-known/openid-configuration"}, "without /.well-known"),
        ({"TDAG_PASSWORDS": "off"}, "nobody could sign in"),
        (SET_UP | {"TDAG_PASSWORDS": "never"}, "on or off"),
        ({"TDAG_IDLE_MINUTES": "15m"}, "whole number"),
    ],
)
def test_a_faulty_setting_is_named(monkeypatch, variables, complaint):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=complaint):
        environment.takes_passwords(environment.provider()), environment.idle_seconds()
