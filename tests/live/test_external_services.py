"""A site with its files in S3, its mail by SMTP and its sign-in by OpenID Connect, on loopback."""

import email.policy
import re
from contextlib import ExitStack
from threading import Thread

import boto3
import flask
import httpx
import pytest
from aiosmtpd.controller import Controller
from moto.server import ThreadedMotoServer
from werkzeug.serving import make_server

from podium.common import files
from tests.support import example
from tests.support.services import find_free_port, wait_until
from tests.support.site import PASSWORD, Site, post_form, run_site


class RecordingSmtpHandler(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


def test_files_are_stored_in_s3_and_restored_to_disk_from_a_backup(tmp_path, monkeypatch):
    pytest.importorskip("storages", reason="needs the s3 extra")
    port = find_free_port()
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "test")
    content = example.encode_lines(example.GOOD)
    with ExitStack() as stack:
        (server := ThreadedMotoServer("127.0.0.1", port, verbose=False)).start()
        stack.callback(server.stop)
        bucket = boto3.resource("s3", "us-east-1").create_bucket(Bucket="podium")
        site = stack.enter_context(run_site(Site(tmp_path, PODIUM_S3_BUCKET="podium")))
        [operator_token] = site.create_users(["operator"], is_superuser=True)
        site.create_api_client(operator_token).post(
            "imports", files={"bundle": example.build_bundle().data}
        )
        team = site.create_api_client(operator_token, "iberian")
        team.post("team", json={"name": "Steady"})
        team.post("submissions", files={"file": ("run.txt", content)})
        [row] = wait_until(lambda: team.get("leaderboards/es-ca").json()["rows"])
        object_key = f"{files.FILES_DIRECTORY}/{files.compute_digest(content)}"
        assert team.get(f"submissions/{row['id']}/original").content == content
        assert bucket.Object(object_key).get()["Body"].read() == content
        assert not (site.data / files.FILES_DIRECTORY).exists()
        site.run_podium("backup", "site.zip")
    disk_site = Site(tmp_path, PODIUM_DATA=str(tmp_path / "disk"))
    disk_site.run_podium("restore", "site.zip")
    assert (tmp_path / "disk" / object_key).read_bytes() == content


def test_an_email_address_is_verified_by_smtp(tmp_path):
    smtp = Controller(
        messages := RecordingSmtpHandler(), hostname="127.0.0.1", port=find_free_port()
    )
    with ExitStack() as stack:
        smtp.start()
        stack.callback(smtp.stop)
        site = Site(tmp_path, EMAIL_URL=f"smtp://127.0.0.1:{smtp.port}")
        client = httpx.Client(base_url=stack.enter_context(run_site(site)).url, timeout=120)
        post_form(
            client, "/accounts/signup/", username="new", email="new@example.org", password1=PASSWORD
        )
        assert client.get("/account/").is_redirect
        [message] = messages
        assert message["To"] == "new@example.org"
        post_form(client, re.search(f"{site.url}(\\S+)", message.get_content())[1])
        assert client.get("/account/").status_code == 200


@pytest.fixture
def provider_url():
    """The URL of a mock OpenID Connect provider that authorizes its one user without a prompt."""
    app, request = flask.Flask("provider"), flask.request

    @app.get("/.well-known/openid-configuration")
    def get_configuration():
        endpoints = ("authorization", "token", "userinfo")
        return {f"{name}_endpoint": request.host_url + name for name in endpoints}

    @app.get("/authorization")
    def authorize_user():
        return flask.redirect("{redirect_uri}?code=once&state={state}".format_map(request.args))

    @app.post("/token")
    def exchange_code():
        assert (request.form["code"], "code_verifier" in request.form) == ("once", True)
        return {"access_token": "granted"}

    @app.get("/userinfo")
    def get_user_info():
        assert request.authorization.token == "granted"
        return {"sub": "1", "preferred_username": "campus", "email": "campus@example.org"}

    server = make_server("127.0.0.1", 0, app)
    Thread(target=server.serve_forever).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()


def test_single_sign_on(tmp_path, provider_url):
    settings = {"URL": provider_url, "CLIENT_ID": "podium", "SECRET": "shared", "NAME": "Campus"}
    site = Site(tmp_path, **{f"PODIUM_OIDC_{key}": value for key, value in settings.items()})
    with (
        run_site(site),
        httpx.Client(base_url=site.url, timeout=120, follow_redirects=True) as client,
    ):
        assert "Campus" in client.get("/accounts/login/").text
        post_form(client, "/accounts/oidc/sso/login/")
        assert "signed in as <b>campus</b>" in client.get("/account/").text
