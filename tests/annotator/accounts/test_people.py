from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.contrib.auth import authenticate
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.accounts import people, tokens
from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.models import Link, Role, Token, User
from annotator.projects import members, projects
from tests.cast import PASSWORD, annotate

NEW = "a-new-long-phrase"


def sign_up(path, name, password=NEW):
    return Client().post(path, {"username": name, "password1": password, "password2": password})


def invitation(cast, role=Role.ANNOTATOR):
    return people.invite(project=cast.project, role=role, issuer=cast.manager)[1]


def test_the_first_admin_link_works_once_and_ends_the_others(db):
    first, second = people.first_admin_link(), people.first_admin_link()

    assert sign_up(first, "Zoë Ng").status_code == 302

    assert User.objects.get(username="Zoë Ng").is_superuser
    assert sign_up(first, "late").status_code == sign_up(second, "late").status_code == 404
    assert people.first_admin_link() is None


def test_a_new_account_is_told_the_rules_for_passwords_but_not_what_a_change_ends(cast):
    page = Client().get(invitation(cast)).text

    assert "<li>Your password must contain at least 10 characters." in page
    assert "API tokens" not in page


def test_an_invitation_makes_one_member_with_its_role(cast):
    path = invitation(cast, Role.ADJUDICATOR)

    assert sign_up(path, "cy").url == reverse("project", args=[cast.project.pk])

    cy = User.objects.get(username="cy")
    assert (access.role_in(cy, cast.project), cy.is_staff) == (Role.ADJUDICATOR, False)
    assert sign_up(path, "di").status_code == 404


@pytest.mark.parametrize(("name", "password", "fault"), [("cy", "short", "too short"), ("ANN", NEW, "taken")])
def test_a_refused_sign_up_leaves_the_link_usable(cast, name, password, fault):
    path = invitation(cast)

    assert fault in sign_up(path, name, password).text
    assert sign_up(path, "cy").status_code == 302


def test_someone_signed_in_joins_as_themselves_and_only_on_request(cast, signed_in):
    path, client = invitation(cast), signed_in(cast.outsider)

    client.get(path)
    assert access.role_in(cast.outsider, cast.project) is None
    client.post(path)
    assert access.role_in(cast.outsider, cast.project) == Role.ANNOTATOR


def test_a_link_ends_with_its_time_or_its_issuers_role(cast):
    expired = invitation(cast)
    Link.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert Client().get(expired).status_code == 404

    orphaned = invitation(cast)
    assert Client().get(orphaned).status_code == 200
    cast.project.memberships.filter(user=cast.manager).update(role=Role.ANNOTATOR)
    assert Client().get(orphaned).status_code == 404


def test_secrets_are_not_stored(cast):
    link, token = invitation(cast).split("/")[-2], tokens.create(user=cast.ann, name="script")[1]

    stored = str([*Link.objects.values(), *Token.objects.values()])
    assert link not in stored
    assert token not in stored


def test_a_password_link_replaces_the_password_sessions_and_tokens(cast, signed_in):
    session, token = signed_in(cast.ann), tokens.create(user=cast.ann, name="script")[1]
    member = cast.project.memberships.get(user=cast.ann)
    url = signed_in(cast.manager).post(reverse("api:password-link", args=[cast.project.pk, member.pk])).json()["url"]

    Client().post(urlsplit(url).path, {"new_password1": NEW, "new_password2": NEW})

    assert authenticate(username="ann", password=NEW) == cast.ann
    assert session.get(reverse("home")).status_code == 302
    assert tokens.find(token) is None


@pytest.mark.parametrize("access_elsewhere", ["member", "author", "staff"])
def test_a_manager_cannot_take_over_an_account_that_reaches_further(cast, access_elsewhere):
    path = people.password_link(user=cast.ann, issuer=cast.manager)[1]
    other = projects.create_project(name="Other")
    if access_elsewhere == "member":
        other.memberships.create(user=cast.ann)
    elif access_elsewhere == "author":
        annotate(other.documents.create(external_id="x", text="Text."), cast.ann, cuts=[])
    else:
        cast.ann.is_staff = True
        cast.ann.save()

    with pytest.raises(PermissionDenied, match="site admin"):
        people.password_link(user=cast.ann, issuer=cast.manager)
    assert Client().get(path).status_code == 404


def test_an_unknown_annotator_gets_an_account_that_cannot_sign_in(cast):
    accounts = people.accounts_named(["ann", "kim"])

    assert accounts["ann"] == cast.ann
    assert not accounts["kim"].can_sign_in


def test_a_project_keeps_a_manager(cast):
    membership = cast.project.memberships.get(user=cast.manager)

    with pytest.raises(ConflictError, match="only manager"):
        members.remove(membership=membership)
    with pytest.raises(ConflictError, match="only manager"):
        members.change_role(membership=membership, role=Role.ANNOTATOR)


def test_a_token_works_until_it_is_revoked(cast, signed_in):
    made = signed_in(cast.ann).post(reverse("api:tokens"), {"name": "script"}, "application/json").json()
    script = Client(headers={"Authorization": f"Bearer {made['secret']}"})

    assert script.get(reverse("api:account")).json() == {"name": "ann", "is_admin": False}
    assert signed_in(cast.bob).delete(reverse("api:token", args=[made["id"]])).status_code == 404
    assert script.delete(reverse("api:token", args=[made["id"]])).status_code == 204
    refusal = script.get(reverse("api:account"))
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (401, "authentication_failed")


def test_changing_a_password_needs_the_old_one_and_a_sound_new_one(cast, signed_in):
    client = signed_in(cast.ann)

    def change(old, new):
        return client.post(reverse("api:password"), {"old_password": old, "new_password": new}, "application/json")

    assert list(change("wrong", NEW).json()["error"]["details"]) == ["old_password"]
    assert list(change(PASSWORD, "123").json()["error"]["details"]) == ["new_password"]
    assert change(PASSWORD, NEW).status_code == 204
    assert authenticate(username="ann", password=NEW) == cast.ann


def test_a_name_signs_in_as_it_was_typed(cast):
    name = "Zoe\u0308 M²"
    sign_up(invitation(cast), name)

    assert Client().post(reverse("sign-in"), {"username": name, "password": NEW}).status_code == 302


def test_an_invitation_that_was_used_is_not_said_to_be_withdrawn(cast):
    link, path = people.invite(project=cast.project, role=Role.MANAGER, issuer=cast.manager)
    sign_up(path, "cy")

    with pytest.raises(ConflictError, match="among the members"):
        people.withdraw(project=cast.project, link_id=link.pk)


def test_no_password_link_is_made_for_an_account_that_is_deactivated(cast):
    cast.ann.is_active = False

    with pytest.raises(ConflictError, match="deactivated"):
        people.password_link(user=cast.ann, issuer=cast.manager)
