"""A team that presses, at random, the buttons that its pages offer."""

import json
import random
from uuid import uuid4

from django.urls import resolve, reverse
from lxml import html

from annotator.models import Annotation, Kind, Protocol, Role, User
from annotator.projects import projects
from annotator.scoring import practice_scores
from tests.cast import PASSWORD, TEXT, annotate
from tests.forms import form_on, forms_of

# Mostly the same edit, so that annotators often agree.
EDITS = [
    *[{"type": "split", "offset": 28}] * 4,
    {"type": "split", "offset": 9},
    {"type": "merge", "offset": 28},
    {"type": "chain", "segments": [28, 0]},
    {"type": "chain", "segments": [0, 28]},
]
NOT_PART_OF_A_STUDY = {"Corpus statistics"}


class RandomStudy:
    """`last` describes the latest step: who took it, its `name`, and for a submission what its author had been told."""

    def __init__(self, cast, signed_in, seed):
        self.chance, self.project, self.manager = random.Random(seed), cast.project, cast.manager
        annotators = [cast.ann, cast.bob, User.objects.create_user("cy", password=PASSWORD)][: 2 + seed % 2]
        for user in annotators:
            self.project.memberships.get_or_create(user=user)
        self.people = [*annotators, cast.adjudicator, cast.manager]
        self.clients = {user: signed_in(user) for user in self.people}
        self.project.documents.update(double_draw=99, candidates=[9, 28])
        self.project.documents.create(external_id="case-2", text=TEXT, double_draw=0, candidates=[9, 28])
        if seed % 3 == 1:  # In the others, practice comes about only if the manager presses for it.
            example = self.project.documents.create(external_id="example", text=TEXT, candidates=[9, 28])
            annotate(example, cast.manager, [28], [(0, 1)], kind=Kind.WORK)
            annotate(example, cast.manager, [28], [(0, 1)], kind=Kind.GOLD)
            practice_scores.mark(document=example, wanted=True)
        protocol = Protocol.values[seed // 2 % 2]
        projects.update_project(project_id=self.project.pk, proposals="off", protocol=protocol, guidelines="")
        self.seen, self.story, self.last, self.editing = [], [], {}, None

    def step(self):
        if self.editing:
            return self.act_in_editor(*self.editing)
        steps = {
            self.press_on_overview: 8,
            self.press_on_a_document: 10,
            self.open_any_annotation: 2,
            self.press_on_an_old_page: 2,
            self.change_settings: 2,
            self.change_members: 2,
        }
        return self.chance.choices(list(steps), list(steps.values()))[0]()

    def members(self):
        return [user for user in self.people if self.project.memberships.filter(user=user).exists()]

    def press_on_overview(self):
        self.press(self.chance.choice(self.members()), reverse("project", args=[self.project.pk]))

    def press_on_a_document(self):
        user = self.chance.choice([*self.members(), self.manager, self.manager])
        document = self.chance.choice(self.project.documents.order_by("pk"))
        page = self.chance.choice([*[("document", document.pk)] * 5, ("documents", self.project.pk)])
        if user == self.manager and document.submitted > 1 and self.chance.random() < 0.2:
            page = ("compare", document.pk)
        self.press(user, reverse(page[0], args=page[1:]))

    def open_any_annotation(self):
        self.note(self.manager, "look")
        if begun := list(self.project.annotations.filter(snapshot__isnull=False).order_by("pk")):
            annotation = self.chance.choice(begun)
            self.editing = self.chance.choice([annotation.annotator, self.manager]), annotation.pk

    def press_on_an_old_page(self):
        self.note(self.manager, "look")
        if self.seen:
            user, form = self.seen.pop(self.chance.randrange(len(self.seen)))
            self.note(user, form.button, form.action, "on an old page")
            assert form.send(self.clients[user]).status_code in (302, 403, 404, 409, 422), self.story

    def change_settings(self):
        form = form_on(self.clients[self.manager], reverse("project-settings", args=[self.project.pk]), "Save")
        change = self.chance.choice(
            [
                {"annotators_per_document": self.chance.choice([1, 2, 2, 3])},
                {"double_share": self.chance.choice([0, 20])},
                {"protocol": self.chance.choice(Protocol.values)},
            ]
        )
        self.note(self.manager, "Save", change)
        response = form.send(self.clients[self.manager], **change)
        assert response.status_code == 302 or "while work is unfinished" in response.text, self.story

    def change_members(self):
        user, client = self.chance.choice(self.people[:-1]), self.clients[self.manager]
        page, role = reverse("members", args=[self.project.pk]), self.chance.choice([Role.ANNOTATOR, Role.ADJUDICATOR])
        if not (member := self.project.memberships.filter(user=user).first()):
            role = Role.ADJUDICATOR if user.username == "adjudicator" else Role.ANNOTATOR
            self.send(self.manager, form_on(client, page, "Add member"), name=user.username, role=role)
        elif self.chance.random() < 0.7:
            page = reverse("remove-member", args=[self.project.pk, member.pk])
            self.send(self.manager, form_on(client, page, "Remove"))
        else:
            action = reverse("change-role", args=[self.project.pk, member.pk])
            self.send(self.manager, next(f for f in forms_of(client.get(page)) if f.action == action), role=role)

    def press(self, user, address):
        self.note(user, "look")
        page = self.clients[user].get(address, follow=True)
        if forms := [form for form in forms_of(page) if form.button not in NOT_PART_OF_A_STUDY]:
            self.chance.shuffle(forms)
            self.seen += [(user, form) for form in forms[1:2]]
            self.send(user, forms[0], **{name: self.chance.choice(among) for name, among in forms[0].choices.items()})

    def send(self, user, form, **values):
        self.note(user, form.button, form.action, values)
        response = form.send(self.clients[user], **values)
        assert response.status_code == 302, self.story
        target = resolve(response.url.partition("?")[0])
        if target.url_name == "confirm-reopen":
            self.send(user, form_on(self.clients[user], response.url, "Reopen"))
        elif target.url_name == "editor":
            self.editing = user, target.kwargs["annotation_id"]
        else:
            assert form.button not in ("Next document", "Annotate", "Practise", "Continue"), self.story
            assert not form.button.startswith("Adjudicate"), self.story

    def act_in_editor(self, user, annotation_id, button=None):
        """Whether there was anything to press."""
        self.editing, client = None, self.clients[user]
        self.note(user, "look")
        response = client.get(reverse("editor", args=[annotation_id]))
        if response.status_code != 200:
            return False
        page = html.fromstring(response.text)
        data = json.loads(page.get_element_by_id("editor-data").text)
        task, state = data["settings"], data["state"]
        offered = ["submit"] * 4 * (state["editable"] and "disabled" not in page.get_element_by_id("submit").attrib)
        offered += ["skip"] * (state["editable"] and task["may_skip"]) + ["reopen"] * task["may_reopen"]
        if button and button not in offered:
            return False
        button = button or self.chance.choice([*offered, None])

        def post(route, **body):
            return client.post(task["urls"][route], body, "application/json")

        def edit(operation):
            post("edits", id=uuid4().hex, version=version(), operation=operation)

        def version():
            return Annotation.objects.get(pk=annotation_id).version

        review = {}
        if state["editable"] and task["adjudication"]:
            while (review := client.get(task["urls"]["review"]).json())["questions"] and self.chance.random() < 0.9:
                edit(self.chance.choice(review["questions"][0]["choices"])["operation"])
        elif state["editable"]:
            edit(self.chance.choice(EDITS))
        if button:
            self.note(user, button, annotation_id)
            self.last |= {"annotation": annotation_id, "review": review}
            assert post(button, version=version(), reason="Too hard").status_code == 200, self.story
        return bool(button)

    def note(self, user, name, *details):
        self.last = {"user": user, "name": name}
        if name != "look":
            self.story.append(" ".join(map(str, [user, name, *details])))
