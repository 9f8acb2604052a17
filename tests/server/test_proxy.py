"""The deployment of docs/deployment.md: its own nginx block, with TLS and a sub-path."""

import re
import shutil
import socket
import subprocess
from contextlib import suppress

import pytest
import requests

from benchmarks.site import study
from benchmarks.site.client import Client
from benchmarks.site.server import ROOT, free_port, wait_for

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture
def browser(site, tmp_path):
    """A client that trusts the certificate of an nginx which stands before `site`."""
    if not NGINX:
        pytest.skip("needs nginx: .ci/run installs it")
    port, certificate = free_port(), tmp_path / "example.org.crt"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", tmp_path / "example.org.key", "-out", certificate]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
    block = block.replace("/etc/ssl", str(tmp_path)).replace(":8000", f":{site.port}")
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
    scratch = " ".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {scratch} {block} }}"
    )
    site.variables["TDAG_URL"] = f"https://127.0.0.1:{port}/tdag"
    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_for(lambda: is_listening(port), seconds=30)
            with requests.Session() as session:
                session.trust_env, session.verify = False, str(certificate)
                yield session
        finally:
            nginx.terminate()


def test_the_whole_site_works_behind_nginx_with_tls_under_a_sub_path(sqlite, site, people, browser):
    site.serve()
    home = site.variables["TDAG_URL"]
    origin = home.removesuffix("/tdag")
    assert f"is at {home}/ " in wait_for(site.log.read_text)

    form = browser.get(home)
    credentials = {"username": study.MANAGER, "password": study.PASSWORD}
    credentials["csrfmiddlewaretoken"] = browser.cookies["tdag_csrf"]
    landed = browser.post(form.url, credentials, headers={"Origin": origin})
    assert (landed.status_code, landed.url) == (200, f"{home}/")
    assert {(cookie.secure, cookie.path) for cookie in browser.cookies} == {(True, "/tdag/")}
    assert "max-age" in landed.headers["Strict-Transport-Security"]

    # A result's link is made by the worker, which sees no request.
    project = f"{home}/api/v1/projects/{people['project']}"
    headers = {"Origin": origin, "X-CSRFToken": browser.cookies["tdag_csrf"]}
    job = browser.post(f"{project}/export/", json={}, headers=headers).json()
    link = wait_for(lambda: browser.get(f"{home}/api/v1/jobs/{job['id']}/").json()["result"].get("link"))
    assert link["url"].startswith("/tdag/")

    editor = f"/annotations/{people['annotators'][0]['annotations'][0]}/"
    pages = [browser.get(home + path).text for path in (f"/projects/{people['project']}/", editor, "/admin/")]
    for link in set(re.findall(r'(?:href|src)="(/[^"#]*)', "".join(pages))):
        assert link.startswith("/tdag/")
        assert browser.get(origin + link).status_code == 200, link

    assert browser.post(f"{project}/next/", headers=headers | {"Origin": "https://ward.example"}).status_code == 403
    with Client(site.port) as direct:
        assert b"X-Forwarded-Proto" in direct.request("GET", "/tdag/").body
        plain = direct.request("GET", "/tdag/", headers={"X-Forwarded-Proto": "http"})
        assert (plain.status, plain.headers["Location"]) == (301, f"{home}/")


def test_the_documented_deployment_passes_the_deployment_checks(sqlite, new_site):
    new_site(TDAG_URL="https://example.org/tdag").run("check", "--deploy", "--fail-level=WARNING")
