"""Every form acts once, ends in a redirect, and survives the end of its session."""

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from lxml import html

from annotator.accounts import people
from annotator.models import Link, Project, Role
from tests.cast import PASSWORD
from tests.forms import form_on, forms_of

NEW_PASSWORD = {"password1": "a-new-horse-8", "password2": "a-new-horse-8"}


@pytest.fixture
def manager(cast):
    client = Client(enforce_csrf_checks=True)
    client.force_login(cast.manager)
    return client


@pytest.fixture
def guidelines(cast, manager):
    return form_on(manager, reverse("edit-guidelines", args=[cast.project.pk]), "Save")


def secret_on(response):
    return next(iter(html.fromstring(response.text).xpath("//input[@id='secret']/@value")), None)


def sign_in(client, address, name):
    page = client.get(address)
    (form,) = forms_of(page)
    return client.get(form.send(client, username=name, password=PASSWORD).url, follow=True)


def test_create_account_sent_twice_signs_in_and_says_nothing_of_a_refusal(cast, client):
    link = people.invite(project=cast.project, role=Role.ANNOTATOR, issuer=cast.manager)[1]
    form = form_on(client, link, "Create account")

    # A browser drops the first answer, cookies and all, when the second click comes.
    first, second = (form.send(each, username="cy", **NEW_PASSWORD) for each in (Client(), client))

    assert first.url == second.url == reverse("project", args=[cast.project.pk])
    assert client.get(second.url).context["user"].username == "cy"


def test_set_password_sent_twice_signs_in(cast, client):
    form = form_on(client, people.password_link(user=cast.ann, issuer=cast.manager)[1], "Set password")
    passwords = {f"new_{name}": value for name, value in NEW_PASSWORD.items()}

    _, second = (form.send(each, **passwords) for each in (Client(), client))

    assert client.get(second.url).context["user"] == cast.ann


def test_a_password_link_is_made_once_and_outlives_a_reload(cast, manager):
    form = form_on(manager, reverse("members", args=[cast.project.pk]), "Password link")

    _, page = (form.send(manager).url for _ in range(2))
    link, after_reload = (secret_on(manager.get(page)) for _ in range(2))

    assert (Link.objects.count(), after_reload) == (1, None)
    assert Client().get(link).status_code == 200


def test_a_token_is_made_once_for_each_time_that_the_form_is_shown(cast, manager):
    for shown in (1, 2):
        form = form_on(manager, reverse("account"), "Create token")
        _, page = (form.send(manager, name="script").url for _ in range(2))
        assert secret_on(manager.get(page)).startswith("tdag_")
        assert cast.manager.tokens.count() == shown


def test_a_form_that_was_refused_can_be_mended_and_sent_again(cast, manager):
    form = form_on(manager, reverse("members", args=[cast.project.pk]), "Add member")

    assert "Nobody is called" in form.send(manager, name="outsidr").text
    assert form.send(manager, name="outsider").status_code == 302


def test_text_typed_before_the_session_ended_is_saved_after_signing_in(cast, manager, guidelines):
    Session.objects.all().delete()

    to_sign_in = guidelines.send(manager, guidelines="Cut at every heading.").url
    offer = sign_in(manager, to_sign_in, "manager")
    assert Project.objects.get().guidelines == cast.project.guidelines
    (again,) = forms_of(offer)
    again.send(manager)

    assert Project.objects.get().guidelines == "Cut at every heading."


def test_unsent_text_is_not_shown_to_the_next_person_at_the_browser(manager, guidelines):
    Session.objects.all().delete()

    page = sign_in(manager, guidelines.send(manager, guidelines="Cut at every heading.").url, "ann")

    assert "Cut at every heading" not in page.text


def test_a_password_is_not_kept_for_later(manager):
    form = form_on(manager, reverse("account"), "Change password")
    Session.objects.all().delete()

    form.send(manager, old_password=PASSWORD, new_password1="a-new-horse-8", new_password2="a-new-horse-8")

    assert "horse" not in str([session.get_decoded() for session in Session.objects.all()])


def test_opening_a_buttons_address_says_what_to_do(cast, manager):
    response = manager.get(reverse("next-document", args=[cast.project.pk]))
    assert (response.status_code, "Use the button" in response.text) == (405, True)


def test_the_second_manager_to_save_sees_both_texts_and_can_then_overwrite(manager, guidelines):
    colleagues = form_on(manager, guidelines.page, "Save")
    colleagues.send(manager, guidelines="Theirs, first.")

    clash = guidelines.send(manager, guidelines="Mine, second.")

    assert Project.objects.get().guidelines == "Theirs, first."
    assert "Theirs, first." in clash.text
    forms_of(clash)[0].send(manager)
    assert Project.objects.get().guidelines == "Mine, second."


def test_two_managers_who_change_different_settings_both_keep_their_change(cast, manager):
    one, other = (form_on(manager, reverse("project-settings", args=[cast.project.pk]), "Save") for _ in range(2))

    one.send(manager, annotators_per_document=3)
    other.send(manager, retrain_every=10)

    assert Project.objects.values_list("annotators_per_document", "retrain_every").get() == (3, 10)
