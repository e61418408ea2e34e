"""Users of the site through Django's test client, and an in-process worker."""

import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from podium.accounts.models import User
from podium.accounts.tokens import issue_token
from podium.campaigns.teams import create_team
from podium.jobs.models import Job
from podium.jobs.runner import run_next_job
from podium.submissions.models import Submission
from tests.support.example import encode_lines


def attach_file(content, name="run.txt"):
    return SimpleUploadedFile(
        name, content if isinstance(content, bytes) else encode_lines(content)
    )


class UserClient:
    def __init__(self, name, campaign=None, team="", **fields):
        self.user = User.objects.create_user(name, f"{name}@example.org", **fields)
        self.slug = campaign and campaign.slug
        self.team = team and create_team(campaign=campaign, user=self.user, name=team)
        self.web = Client()
        self.web.force_login(self.user)
        self.token = issue_token(user=self.user, name="tests")
        self.api = Client(headers={"Authorization": f"Bearer {self.token}"})

    def get(self, path):
        return self.api.get(f"/api/v1/campaigns/{self.slug}/{path}")

    def post(self, path, data=None, **options):
        return self.api.post(f"/api/v1/campaigns/{self.slug}/{path}", data, **options)

    def get_page(self, path):
        return self.web.get(f"/{self.slug}/{path}")

    def post_form(self, path, **data):
        return self.web.post(f"/{self.slug}/{path}", data, follow=True)

    def upload(self, content, name="run.txt", **fields):
        return self.post(
            "submissions", {"file": attach_file(content, name), "confirm": True} | fields
        )

    def submit(self, content, **fields):
        """Upload a file, let the workers finish, and return its submission."""
        response = self.upload(content, **fields)
        assert response.status_code == 201, response.content
        drain_jobs()
        return Submission.objects.get(pk=response.json()["submissions"][0]["id"])

    def get_rows(self, query="", direction="es-ca"):
        return self.get(f"leaderboards/{direction}?{query}").json()["rows"]

    def get_remaining_quota(self):
        return self.get("team").json()["quotas"][0]["left"]


def drain_jobs():
    """Run every job in this process, retries included."""
    while Job.objects.filter(state=Job.State.QUEUED).update(not_before=timezone.now()):
        assert any([run_next_job(queue) for queue in Job.Queue.values])  # noqa: C419 (run both)


def update_row(row, **fields):
    row.refresh_from_db()
    for name, value in fields.items():
        setattr(row, name, value)
    row.save()


def read_body(response):
    """Return the response's text, or that of all members if it is a zip."""
    data = response.getvalue()
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"".join(archive.read(name) for name in archive.namelist())
    return data.decode(errors="replace")
