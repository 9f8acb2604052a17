from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Kind
from annotator.projects import projects
from tests.cast import TEXT, annotate


def test_a_new_annotator_practises_sees_the_differences_and_goes_on(cast, visit):
    projects.update_project(project_id=cast.project.pk, proposals="off")
    example = cast.project.documents.create(external_id="example", text=TEXT)
    annotate(example, cast.adjudicator, edges=[(1, 0), (0, 2)], kind=Kind.GOLD)
    manager = visit(cast.manager, reverse("document", args=[example.pk]))
    manager.get_by_role("button", name="Use for practice").click()
    expect(manager.get_by_text("New annotators will do example first")).to_be_visible()

    page = visit(cast.ann, reverse("project", args=[cast.project.pk]))
    expect(page.get_by_text("You begin with practice: 1 document to go")).to_be_visible()
    page.get_by_role("button", name="Next document").click()
    expect(page.locator("#toolbar").get_by_text("Practice")).to_be_visible()
    page.locator("#submit").click()
    expect(page.get_by_role("heading", name="2 cuts and 0 placements differ")).to_be_visible()
    expect(page.locator(".cut.only")).to_have_text(["2 · only gold", "3 · only gold"])
    page.get_by_role("button", name="Next document").click()
    expect(page.locator("#toolbar h1")).to_have_text("case-1")

    manager.goto(reverse("practice", args=[cast.project.pk]))
    expect(manager.get_by_role("row", name="ann").get_by_role("cell").nth(2)).to_have_text("2.0")
