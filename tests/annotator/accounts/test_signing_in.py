"""What a new password ends, who can be shut out, and whose cookies are whose."""

import pytest
from django.contrib.auth import BACKEND_SESSION_KEY
from django.test import Client
from django.urls import reverse

from annotator.accounts import people, throttling, tokens
from annotator.models import Link, Role, User
from tests.cast import PASSWORD
from tests.forms import buttons_on, form_on, forms_of

NEW = "a-new-horse-8"
TWICE = {"new_password1": NEW, "new_password2": NEW}


def signs_in(name, password, client=None):
    return (client or Client()).post(reverse("sign-in"), {"username": name, "password": password}).status_code == 302


def invitation(cast, role):
    return people.invite(project=cast.project, role=role, issuer=cast.manager)[1]


def test_a_password_reset_lifts_the_sign_in_lock(cast, client):
    for _ in range(throttling.PER_NAME_AND_ADDRESS):
        signs_in("ann", "a guess")
    assert not signs_in("ann", PASSWORD)

    form_on(client, people.password_link(user=cast.ann, issuer=cast.manager)[1], "Set password").send(client, **TWICE)

    assert signs_in("ann", NEW)


def test_changing_a_password_ends_the_accounts_tokens_and_unused_links(cast, signed_in):
    root, client = User.objects.create_superuser("root", password=PASSWORD), signed_in(cast.manager)
    tokens.create(user=cast.manager, name="script")
    invitation(cast, Role.MANAGER)
    people.password_link(user=cast.manager, issuer=root)
    others, _ = people.password_link(user=cast.ann, issuer=root)

    form_on(client, reverse("account"), "Change password").send(client, old_password=PASSWORD, **TWICE)

    assert (cast.manager.tokens.count(), list(Link.objects.all())) == (0, [others])


@pytest.mark.parametrize("power", ["is_active", "is_staff", "is_superuser"])
def test_the_only_admin_cannot_shut_themselves_out(signed_in, power):
    root = User.objects.create_superuser("root", password=PASSWORD)
    client, address = signed_in(root), reverse("admin:annotator_user_change", args=[root.pk])
    without = {"username": "root"} | dict.fromkeys({"is_active", "is_staff", "is_superuser"} - {power}, "on")

    assert "the only site admin" in client.post(address, without).text

    User.objects.create_superuser("deputy", password=PASSWORD)
    client.post(address, without)
    assert not getattr(User.objects.get(pk=root.pk), power)


def test_an_invitation_to_a_higher_role_promotes_a_member(cast, signed_in):
    client = signed_in(cast.ann)

    form_on(client, invitation(cast, Role.ADJUDICATOR), "Join").send(client)

    assert cast.ann.memberships.get().role == Role.ADJUDICATOR


def test_an_invitation_that_would_change_nothing_stays_unused(cast, signed_in):
    client, link = signed_in(cast.adjudicator), invitation(cast, Role.ANNOTATOR)

    assert buttons_on(client, link) == []
    assert "still unused" in client.post(link).text
    assert buttons_on(Client(), link) == ["Create account"]


def test_an_invited_person_whose_name_an_import_made_is_told_the_way_in(cast, client):
    people.accounts_named(["kim"])
    (form,) = forms_of(client.get(invitation(cast, Role.ANNOTATOR)))

    refusal = form.send(client, username="Kim", password1=NEW, password2=NEW).text

    assert "to add “kim” as a member and send you its password link" in refusal


def test_the_cookies_of_another_django_site_are_neither_needed_nor_touched(cast):
    client, theirs = Client(enforce_csrf_checks=True), {"sessionid": "x" * 32, "csrftoken": "y" * 32, "messages": "z"}
    client.cookies.load(theirs)

    form_on(client, reverse("sign-in"), "Sign in").send(client, username="ann", password=PASSWORD)

    assert client.get(reverse("home")).status_code == 200
    assert {name: client.cookies[name].value for name in theirs} == theirs


def test_a_session_begun_under_the_first_release_goes_on(cast, signed_in, client):
    session = signed_in(cast.ann).session
    session[BACKEND_SESSION_KEY] = "annotator.services.throttling.ThrottledBackend"
    session.save()
    client.cookies["sessionid"] = session.session_key

    assert client.get(reverse("home")).status_code == 200
    del client.cookies["sessionid"]
    assert client.get(reverse("home")).status_code == 200
