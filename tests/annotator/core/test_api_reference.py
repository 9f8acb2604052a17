from bs4 import BeautifulSoup
from django.core.management import call_command
from django.test.utils import override_script_prefix

from tests.scene import routes


def test_the_schema_is_valid_and_is_made_without_a_warning(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=str(tmp_path / "schema.yaml"))


def test_the_schema_describes_every_route_and_its_errors(client, db):
    paths = client.get("/api/v1/schema/").json()["paths"]
    assert len(paths) == sum(route.name.startswith("api:") and route.name != "api:schema" for route in routes())
    for path, methods in paths.items():
        for method, operation in methods.items():
            assert operation.get("description"), (method, path)
            assert operation["responses"]["404"]["content"]["application/json"]["schema"]["$ref"].endswith("/Error")


def test_the_schema_names_the_sub_path_that_the_site_lives_under(client, db):
    with override_script_prefix("/tdag/"):
        assert client.get("/api/v1/schema/").json()["servers"] == [{"url": "http://testserver/tdag"}]


def test_the_page_shows_every_operation_and_all_its_links_lead_somewhere(client, db):
    paths = client.get("/api/v1/schema/").json()["paths"]
    page = BeautifulSoup(client.get("/api/").text, "html.parser")
    headings = {heading.text for heading in page.select("h3")}
    assert {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods} <= headings
    assert {link["href"][1:] for link in page.select("a[href^='#']")} <= {each["id"] for each in page.select("[id]")}
    assert not page.select("main script, [href*='//'], [src*='//']")
