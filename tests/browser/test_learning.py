from playwright.sync_api import expect

from annotator.models import User
from tests.diaries import finish_diaries


def test_a_manager_trains_downloads_rolls_back_removes_and_uploads(cast, visit, run_jobs, tmp_path):
    finish_diaries(cast.project, cast.ann, range(12))
    page = visit(cast.manager, f"/projects/{cast.project.pk}/models/")
    page.get_by_role("button", name="Train a new version").click()
    page.wait_for_url("**/jobs/*/")
    run_jobs()
    page.get_by_role("link", name="See the models").click()
    expect(page.get_by_role("row", name="Version 1 In use")).to_contain_text("3 held out · took over")
    expect(page.get_by_role("img", name="Scores in percent").locator("circle")).to_have_count(4)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download version 1").click()
    download.value.save_as(tmp_path / "kept.tdag-model")
    page.get_by_role("button", name="Use the default model").click()
    expect(page.get_by_role("row", name="Default In use")).to_be_visible()
    page.get_by_role("link", name="Remove version 1").click()
    page.get_by_role("button", name="Remove version 1").click()
    expect(page.get_by_role("row", name="Version 1 Removed")).to_be_visible()

    page.get_by_role("button", name="Let new versions take over").click()
    page.get_by_label("Model file").set_input_files(tmp_path / "kept.tdag-model")
    page.get_by_role("button", name="Upload").click()
    page.wait_for_url("**/jobs/*/")
    run_jobs()
    page.get_by_role("link", name="See the models").click()
    expect(page.get_by_role("row", name="Version 2 In use")).to_be_visible()

    page.get_by_role("button", name="Propose for all documents").click()
    page.wait_for_url("**/jobs/")
    run_jobs()
    assert not cast.project.documents.filter(uncertainty=None).exists()


def test_the_admins_scripts_work_under_the_content_policy(cast, visit):
    root = User.objects.create_superuser("root")
    page = visit(root, f"/admin/annotator/user/{cast.ann.pk}/change/")
    expect(page.get_by_text("Available user permissions", exact=True)).to_be_visible()
    page.goto(f"/admin/annotator/membership/add/?project={cast.project.pk}")
    page.locator(".field-user .select2-selection").click()
    page.get_by_role("option", name="outsider").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was added successfully")).to_be_visible()
    assert cast.outsider.memberships.get().project == cast.project
