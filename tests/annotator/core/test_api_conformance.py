"""Generated requests, well formed and not, on a real project: no server error, and answers that match the schema."""

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import Phase, given, settings
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from annotator.core.api.schema import generate
from annotator.models import User
from tests.scene import make_scene, undone

# Of each kind, for each operation. Raise it for a deeper search.
EXAMPLES = int(os.environ.get("TDAG_API_EXAMPLES", 4))


@pytest.fixture
def site(db):
    """The WSGI application, kept from closing the test's connection."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_generated_request_breaks_the_server_or_the_schema(site):
    scene = make_scene()
    # As a site admin and the author of its draft, the caller gets past the access checks to the code behind them.
    User.objects.filter(pk=scene.people["manager"].pk).update(is_superuser=True)
    scene.project.annotations.filter(pk=scene.values["annotation_id"]).update(annotator=scene.people["manager"])
    schema = schemathesis.openapi.from_dict(generate())
    schema.app = site
    faults, reached = {}, set()

    def send(case):
        ids = {name: value for name, value in scene.values.items() if name.endswith("_id")}
        case.path_parameters = {name: ids.get(name, value) for name, value in (case.path_parameters or {}).items()}
        with undone():
            response = case.call(headers={"Authorization": f"Bearer {scene.token}", "Accept-Encoding": "identity"})
        if response.status_code not in (401, 403, 404):
            reached.add(case.operation.label)
        checks = [schemathesis.checks.not_a_server_error, status_code_conformance]
        if "content-disposition" not in response.headers:  # A file is bytes, even if they are JSON.
            checks.append(response_schema_conformance)
        try:
            case.validate_response(response, checks=checks)
        except schemathesis.errors.FailureGroup as failures:
            faults[case.operation.label] = f"{case.query!r} {case.body!r}: {failures.exceptions[0]}"

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        for mode in schemathesis.GenerationMode if operation.body or operation.query else [None]:
            cases = operation.as_strategy(mode or schemathesis.GenerationMode.POSITIVE)
            settings(max_examples=EXAMPLES if mode else 1, phases=[Phase.generate])(
                given(case=cases)(lambda case: send(case))
            )()
    assert not faults, "\n".join(f"{label} {fault}" for label, fault in faults.items())
    assert reached == {operation.label for operation in operations}
