import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.learning import learning_curve, model_files, registry
from annotator.models import Annotation, ModelFile, TrainedModel
from annotator.projects import projects
from inference.learning.model import Model, load_model
from tests.cast import TEXT
from tests.diaries import diary_model, finish_diaries


@pytest.fixture
def client(cast, signed_in):
    return signed_in(cast.manager)


@pytest.fixture
def base(cast):
    return f"/api/v1/projects/{cast.project.pk}"


@pytest.fixture
def version(cast):
    return registry.add(project=cast.project, user=None, model=diary_model(), source=TrainedModel.Source.UPLOADED)


def choose(client, base, model_id):
    return client.put(f"{base}/model-in-use/", {"model": model_id}, "application/json")


def from_a_later_release():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("model.json", json.dumps({"format": "tdag-model", "version": 99}))
    return packed.getvalue()


def test_train_download_roll_back_remove_and_upload_again(cast, client, base, run_jobs):
    finish_diaries(cast.project, cast.ann, range(12))
    work = list(Annotation.objects.values())
    started = client.post(f"{base}/training/")
    assert (started.status_code, client.post(f"{base}/training/").status_code) == (202, 409)
    run_jobs()
    model_id = client.get(f"/api/v1/jobs/{started.json()['id']}/").json()["result"]["model"]
    in_use = {"model": model_id, "pinned": False, "fault": "", "finished_documents": 12, "awaiting_proposals": 13}
    assert client.get(f"{base}/model-in-use/").json() == in_use
    (listed,) = client.get(f"{base}/models/").json()["results"]
    assert [point["documents"] for point in listed["curve"]] == [0, 9]

    download = client.get(f"/api/v1/models/{model_id}/file/")
    data = download.getvalue()
    assert 'filename="falls-version-1.tdag-model"' in download["Content-Disposition"]
    assert Model.from_bytes(data).name == listed["name"]

    assert client.delete(f"/api/v1/models/{model_id}/").status_code == 409
    assert choose(client, base, None).json()["model"] is None
    assert client.delete(f"/api/v1/models/{model_id}/").status_code == 204
    assert not ModelFile.objects.exists()
    assert client.get(f"/api/v1/models/{model_id}/").json() == listed | {"removed": True}
    assert client.get(f"/api/v1/models/{model_id}/file/").status_code == 422
    assert choose(client, base, model_id).status_code == 409

    again = client.post(f"{base}/models/", {"file": SimpleUploadedFile("m.tdag-model", data)})
    assert (again.status_code, again.json()["model"]["number"]) == (201, 2)
    assert client.post(f"{base}/models/", {"file": SimpleUploadedFile("m.tdag-model", data)}).status_code == 409
    assert list(Annotation.objects.values()) == work


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"%PDF-1.7", "not a TDAG model file"),
        (lambda: load_model().to_bytes()[:-200], "damaged"),
        (from_a_later_release, "upgrade TDAG Annotator"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(cast, client, base, content, cause):
    answer = client.post(f"{base}/models/", {"file": SimpleUploadedFile("bad.bin", content())})
    assert answer.status_code == 422
    message = answer.json()["error"]["message"]
    assert message.startswith("bad.bin: ")
    assert cause in message
    form = {"file": SimpleUploadedFile("bad.bin", content())}
    assert message in client.post(f"/projects/{cast.project.pk}/models/upload/", form, follow=True).text
    assert not TrainedModel.objects.exists()


def test_a_stored_model_from_a_later_release_cannot_be_chosen(client, base, version):
    ModelFile.objects.update(data=from_a_later_release())
    TrainedModel.objects.update(digest=model_files.digest_of(from_a_later_release()))
    assert "upgrade TDAG Annotator" in choose(client, base, version.pk).json()["error"]["message"]
    assert client.get(f"{base}/model-in-use/").json()["model"] is None


def test_another_projects_version_cannot_be_chosen(cast, client, version):
    other = projects.create_project(name="Other", manager=cast.manager)
    assert choose(client, f"/api/v1/projects/{other.pk}", version.pk).status_code == 422


def test_proposals_can_be_made_and_read(cast, client, base, run_jobs):
    assert len(client.post(f"{base}/proposals/").json()["jobs"]) == 1
    run_jobs()
    (proposal,) = client.get(f"{base}/proposals/").json()["results"]
    expected = load_model().annotate(TEXT)
    assert proposal["document"] == cast.document.pk
    assert [proposal["segments"], proposal["edges"]] == json.loads(json.dumps([expected.segments, expected.edges]))


def test_the_curve_is_drawn_to_scale_and_leaves_out_what_was_not_scored():
    curve = [
        {"version": 1, "documents": 10, "boundary_f": 98.0, "pair_accuracy": None},
        {"version": None, "documents": 0, "boundary_f": 55.0, "pair_accuracy": None},
    ]
    chart = learning_curve.draw(curve)
    assert [score for score, _ in chart["y_ticks"]] == [50, 60, 70, 80, 90, 100]
    # 200 pixels for 50 points, up from 214.
    assert [series["points"] for series in chart["series"]] == [[(44, 194), (540, 22)]]
