from playwright.sync_api import expect

from annotator.chat import servers
from annotator.models import ChatServer, User
from benchmarks.chat.loopback import completion
from tests.chat_server import KEY
from tests.diaries import add_diaries, finish_diaries


def test_from_the_admins_test_to_an_annotators_proposal(cast, visit, stand_in, run_jobs, assert_accessible):
    add_diaries(cast.project, range(3))
    finish_diaries(cast.project, cast.bob, range(10, 18), kind="gold")
    admin = visit(User.objects.create_superuser("root"), f"/projects/{cast.project.pk}/models/chat/")
    admin.get_by_role("link", name="Add one in the site admin").click()
    for label, value in {"Name:": "Ward GPU", "Address:": stand_in.address, "Model:": "big", "Key:": KEY}.items():
        admin.get_by_label(label, exact=True).fill(value)
    admin.get_by_role("button", name="Save and test").click()
    expect(admin.get_by_text("waiting for a worker")).to_be_visible()
    servers.run_test(ChatServer.objects.get().pk)
    expect(admin.get_by_text("Test passed")).to_be_visible()

    page = visit(cast.manager, f"/projects/{cast.project.pk}/models/")
    page.get_by_role("link", name="See the servers").click()
    page.get_by_role("link", name="Choose Ward GPU").click()
    expect(page.get_by_text(stand_in.address)).to_be_visible()
    page.get_by_label("This project's texts may go there.").check()
    page.get_by_role("button", name="Use this server").click()
    expect(page.get_by_text("4 to ask")).to_be_visible()
    stand_in.script = [stand_in.usually, completion("No."), completion("No.")]
    run_jobs()
    expect(page.get_by_text("3 answered · 1 failed")).to_be_visible()
    page.get_by_role("button", name="Score it").click()
    expect(page.get_by_role("heading", name="Score Ward GPU")).to_be_visible()
    run_jobs()
    page.get_by_role("link", name="See the scores").click()
    expect(page.get_by_role("row", name="big via Ward GPU 0.00")).to_be_visible()
    assert_accessible(page)

    editor = visit(cast.ann, f"/projects/{cast.project.pk}/")
    editor.get_by_role("button", name="Next document").click()
    expect(editor.get_by_text("big via Ward GPU").first).to_be_visible()
