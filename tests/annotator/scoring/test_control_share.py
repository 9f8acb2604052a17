from itertools import islice

import numpy as np
import pytest
from django.urls import reverse
from scipy.stats import linregress

from annotator.corpus import control_share
from annotator.editor import editing
from annotator.models import Kind, Project
from annotator.projects import projects
from annotator.scoring.length_adjustment import contrast
from annotator.transfer import importing
from annotator.workflow import lifecycle
from inference import load_model
from tests.cast import TEXT, annotate


@pytest.fixture
def panel(cast, signed_in):
    cast.project = projects.update_project(project_id=cast.project.pk, proposals="control", control_share=50)
    return lambda: signed_in(cast.manager).get(reverse("api:control-share", args=[cast.project.pk])).json()


def test_every_block_is_balanced_for_any_share_and_no_position_is_favoured():
    draws = np.array([list(islice(control_share.draws(Project(name=f"Study {n}")), 128)) for n in range(400)])
    assert ((draws < 50).reshape(400, -1, 2).sum(axis=2) == 1).all()
    assert ((draws < 25).reshape(400, -1, 4).sum(axis=2) == 1).all()
    assert set((draws < 20).reshape(400, -1, 8).sum(axis=2).ravel()) == {1, 2}
    assert np.abs((draws < 20).mean(axis=0) - 0.2).max() < 0.08
    assert len({tuple(row) for row in draws[:, :8] < 50}) == 16


def test_imports_go_on_with_the_balance_and_the_manager_sees_the_controls(cast, panel, signed_in, tmp_path):
    cast.document.delete()
    for number in range(8):
        (path := tmp_path / f"{number}.txt").write_text(f"Note {number}.")
        importing.import_corpus(project=cast.project, inputs=[path])

    address = reverse("api:documents", args=[cast.project.pk]) + "?show=control"
    listed = signed_in(cast.manager).get(address).json()["results"]
    assert [int(document["external_id"]) // 2 for document in listed] == [0, 1, 2, 3]
    assert (panel()["controls"], signed_in(cast.ann).get(address).status_code) == (4, 403)


def test_each_arm_is_read_off_its_own_line():
    first, second = np.random.default_rng(0).uniform(1, 9, (2, 12, 2))
    lines = [linregress(*group.T) for group in (first, second)]
    found = contrast(first, second, at=4)
    assert [found.first.value, found.second.value] == pytest.approx([line.intercept + 4 * line.slope for line in lines])
    assert contrast(first[:3], second, at=4) is None


def test_the_interval_holds_the_true_difference_about_95_times_in_100():
    """Times are skewed, and vary more for long documents. Proposals save 0.4 s a word."""
    chance, held = np.random.default_rng(1), 0
    for _ in range(400):
        words = chance.lognormal(5.7, 0.5, 40)
        seconds = (30 + words * np.repeat([0.6, 1.0], [30, 10])) * chance.gamma(9, 1 / 9, 40)
        pairs = np.column_stack([words, seconds])
        difference = contrast(pairs[:30], pairs[30:], at=words.mean()).difference
        held += difference.low <= -0.4 * words.mean() <= difference.high
    assert 0.92 <= held / 400 <= 0.98


def test_the_panel_allows_for_length_where_plain_means_would_mislead(cast, panel):
    """The controls are shorter, and so quicker, though each word of theirs takes twice as long."""
    for assisted, lengths in {True: [50, 60, 70, 80], False: [10, 20, 30, 40]}.items():
        for words in lengths:
            document = cast.project.documents.create(external_id=str(words), text="word " * words)
            effort = {"active_seconds": words * (1 if assisted else 2), "edit_count": words // 10}
            for user in (cast.ann, cast.bob):
                annotate(document, user, (), assisted=assisted, randomised=True, **effort)
    annotate(cast.document, cast.ann, assisted=False, randomised=False, active_seconds=9_000)

    found = panel()
    (task,) = found["tasks"]
    assert (task["words"], task["control"]["documents"], found["not_randomised"]) == (45, 4, 1)
    assert [estimate["value"] for estimate in task["active_seconds"].values()] == pytest.approx([45, 90, -45])
    assert task["edits"]["difference"]["value"] == pytest.approx(0, abs=1e-9)


def test_work_is_held_against_the_proposal_that_was_shown_or_withheld(cast, panel, run_jobs):
    cast.document.delete()
    for name, draw in {"shown": 99, "withheld": 0}.items():
        document = cast.project.documents.create(external_id=name, text=TEXT, control_draw=draw)
        annotate(document, cast.outsider, edges=[(0, 1), (1, 2)], kind=Kind.PROPOSAL, model_name="tagger")
        work = lifecycle.start(document=document, user=cast.ann)
        edit = {"type": "split", "offset": 4}
        editing.apply_edit(annotation=work, user=cast.ann, key="cut", version=work.version, operation=edit)
        lifecycle.submit(annotation=work, version=work.version)

    (task,) = panel()["tasks"]
    arms = [(task[arm]["proposers"], task[arm]["closeness"]["boundary_errors"]) for arm in ("with_proposal", "control")]
    assert arms == [(["tagger"], 1), (["tagger"], 3)]

    cast.project.annotations.filter(kind=Kind.PROPOSAL, document__external_id="withheld").delete()
    assert panel()["job"]
    run_jobs()
    control = panel()["tasks"][0]["control"]
    assert control["proposers"] == [load_model().name]
    assert control["closeness"]["boundary_errors"] == len({4} ^ set(load_model().annotate(TEXT).cuts))


def test_work_that_began_before_the_control_share_is_left_out(cast, signed_in):
    cast.project.documents.update(control_draw=0)
    cast.document.project = projects.update_project(project_id=cast.project.pk, proposals="off")
    work = lifecycle.start(document=cast.document, user=cast.ann)
    editing.add_active_time(annotation=work, user=cast.ann, seconds=30)
    lifecycle.submit(annotation=work, version=work.version)
    projects.update_project(project_id=cast.project.pk, proposals="control")

    found = signed_in(cast.manager).get(reverse("api:control-share", args=[cast.project.pk])).json()
    assert (found["tasks"], found["not_randomised"]) == ([], 1)
