"""Random actions on one campaign, by organizers, teams, imports, the admin and the workers.

Each `do_` method makes one request and does not care whether it is refused.
"""

import random
from datetime import date

import pytest
import tomli_w
from django.core.files.storage import default_storage
from django.utils import timezone

from evaluation.corpus import File
from podium.baselines import baseline_job
from podium.campaigns.models import Campaign, TestSet
from podium.campaigns.teams import join_team
from podium.common import files
from podium.jobs.models import Job
from podium.jobs.registry import FailurePolicy
from podium.jobs.runner import run_next_job
from podium.scoring import scoring_job
from podium.submissions.models import Submission
from tests.support import organizing
from tests.support.clients import UserClient, attach_file, drain_jobs
from tests.support.example import encode_lines
from tests.support.organizing import FUTURE, PAST
from tests.support.synthetic import make_texts

DIRECTIONS = ("es-ca", "ca-es")
VISIBILITIES = ("live", "live", "anonymous", "own", "blind")
WEIGHTS = {"upload": 4, "drain_jobs": 5, "edit_phase": 3, "import": 2}
WEIGHTS |= {"choose_primary": 4, "withdraw": 2, "release_outputs": 2, "release_references": 2}


class Simulation:
    def __init__(self, kind_name, seed, frequent_actions=()):
        self.weights = WEIGHTS | dict.fromkeys(frequent_actions, 8)
        self.random, self.kind_name = random.Random(seed), kind_name
        self.slug = f"{kind_name}-{seed}"
        self.texts = [make_texts(kind_name, self.random) for _ in range(4)]
        self.accepted = {}  # by submission id: who sent it, and its bytes
        self.deleted_ids, self.unconfirmed, self.exports = set(), [], []
        self.manifest = {
            "slug": self.slug,
            "name": "Simulated",
            "kind": kind_name,
            "phases": [
                {"name": name, "opens": date.fromisoformat("2025-01-01")}
                for name in ("dev", "test")
            ],
            "test_sets": [self._describe_test_set("dev", 0), self._describe_test_set("test", 1)],
        }
        self.organizer = UserClient(f"{self.slug}-o", is_superuser=True, is_staff=True)
        self.organizer.slug = self.slug
        assert self._import_manifest().status_code == 200
        self.campaign = Campaign.objects.get(slug=self.slug)
        self.teams = [UserClient(f"{self.slug}-{name}", self.campaign, team=name) for name in "AB"]
        join_team(team=self.teams[0].team, user=self.organizer.user)
        for _ in range(10):  # so that even the first actions have boards and runs to act on
            self.do_upload()
        self.do_drain_jobs()

    def run_random_action(self):
        """Make one action, and return its name."""
        names = [name.removeprefix("do_") for name in vars(type(self)) if name.startswith("do_")]
        [name] = self.random.choices(names, [self.weights.get(name, 1) for name in names])
        if (response := getattr(self, f"do_{name}")()) is not None:
            assert response.status_code < 500, name
        return name

    def list_test_sets(self):
        test_sets = TestSet.objects.filter(phase__campaign=self.campaign)
        return list(test_sets.select_related("phase__campaign", "scoring_version"))

    def _choose_row(self, rows):
        return self.random.choice(list(rows) or [None])

    def _choose_phase(self):
        return self._choose_row(self.campaign.phases.all())

    def _choose_closing_phase(self):
        """Releases need a closed phase, which a short series would seldom have otherwise."""
        phase = self._choose_phase()
        if self.random.random() < 0.3:
            organizing.edit_phase(self.organizer, phase, closes_date=PAST, visibility="live")
        return phase

    def _choose_submission(self, **filters):
        return self._choose_row(Submission.objects.filter(team__campaign=self.campaign, **filters))

    def _get_texts(self, test_set):
        """Return None for a source that is a reference, which no output here answers."""
        return next((t for t in self.texts if t.source == test_set.source.segments), None)

    def _describe_test_set(self, phase_name, index):
        paths = {"source": f"source{index}", "references": [f"reference{index}"]}
        return {"direction": DIRECTIONS[0], "phase": phase_name, **paths}

    def _import_manifest(self, **fields):
        members = [File("campaign.toml", tomli_w.dumps(self.manifest).encode())]
        for index, texts in enumerate(self.texts):
            members += [File(f"{k}{index}", encode_lines(v)) for k, v in texts._asdict().items()]
        return organizing.post_bundle(
            self.organizer, files.create_zip("b.zip", members).data, **fields
        )

    def _record_upload(self, user_client, response, data):
        if response.status_code == 202:
            self.unconfirmed.append((user_client, response.json()["id"], data))
        elif response.status_code < 300:
            self.accepted |= {
                item["id"]: (user_client, data) for item in response.json()["submissions"]
            }
        return response

    def _upload_output(self, user_client, make_lines):
        test_set = self._choose_row(self.list_test_sets())
        if not test_set or not (texts := self._get_texts(test_set)):
            return None
        data = encode_lines(make_lines(texts))
        response = user_client.upload(
            data,
            direction=test_set.direction,
            phase=test_set.phase.name,
            track=self._choose_row(self.campaign.tracks.all()).name,
            system=f"run{self.random.randrange(1000)}",
            confirm=self.random.random() < 0.7,
        )
        return self._record_upload(user_client, response, data)

    def _act_as_team(self, path, method="post", **options):
        user_client = self.random.choice(self.teams)
        if not (run := self._choose_submission(team=user_client.team)):
            return None
        url = f"/api/v1/campaigns/{self.slug}/submissions/{run.pk}{path}"
        return getattr(user_client.api, method)(url, **options)

    # Teams

    def do_upload(self):
        return self._upload_output(
            self.random.choice(self.teams), lambda t: t.mix_output(self.random)
        )

    def do_confirm(self):
        if not self.unconfirmed:
            return None
        user_client, upload_id, data = self.unconfirmed.pop()
        return self._record_upload(
            user_client, user_client.post(f"uploads/{upload_id}/confirm"), data
        )

    def do_choose_primary(self):
        return self._act_as_team("/primary")

    def do_withdraw(self):
        return self._act_as_team("/withdraw")

    def do_rename_system(self):
        return self._act_as_team(
            "", "patch", data={"system": "new"}, content_type="application/json"
        )

    # Organizers

    def do_upload_reference(self):
        return self._upload_output(self.organizer, lambda texts: texts.reference)

    def do_add_test_set(self):
        texts, other = self.random.choices(self.texts, k=2)
        is_multiway = self.kind_name == "translation" and self.random.random() < 0.3
        source = other.reference if is_multiway else texts.source
        direction = self.random.choice(DIRECTIONS)
        return organizing.add_test_set(
            self.organizer, self._choose_phase(), direction, source, texts.reference
        )

    def do_replace_reference(self):
        test_set = self._choose_row(self.list_test_sets())
        if not test_set or not (texts := self._get_texts(test_set)):
            return None
        reference = self.random.choice([texts.reference, [texts.wrong[0], *texts.reference[1:]]])
        name = test_set.get_latest_scoring_version().reference_names[0]
        path = f"manage/test-sets/{test_set.pk}/"
        return self.organizer.post_form(path, file=attach_file(reference), change=name)

    def do_add_dataset(self):
        texts = self.random.choice(self.texts)
        rows = [f"{a}\t{b}" for a, b in zip(texts.source, texts.reference, strict=True)]
        content = self.random.choice(
            [rows[::-1], rows[:6], rows[6:], texts.reference, texts.source]
        )
        name, direction = f"d{self.random.randrange(4)}", self.random.choice(DIRECTIONS)
        return organizing.add_dataset(self.organizer, content, name, direction)

    def do_delete(self):
        part, rows = self.random.choice(
            [("dataset", self.campaign.datasets.all()), ("test-set", self.list_test_sets()[2:])]
        )
        return (row := self._choose_row(rows)) and self.organizer.post_form(
            f"manage/delete/{part}/{row.pk}/"
        )

    def do_edit_phase(self):
        return organizing.edit_phase(
            self.organizer,
            self._choose_phase(),
            closes_date=self.random.choice([PAST, PAST, FUTURE, ""]),
            visibility=self.random.choice(VISIBILITIES),
        )

    def do_publish(self):
        phase = self._choose_phase()
        undo = {"undo": ""} if phase.published and self.random.random() < 0.5 else {}
        return self.organizer.post_form(f"manage/phases/{phase.pk}/publish/", **undo)

    def do_release_references(self):
        return self.organizer.post_form(f"manage/phases/{self._choose_closing_phase().pk}/release/")

    def do_release_outputs(self):
        dev = self.random.choice(["", "", self._choose_phase().pk])
        return organizing.release_outputs(self.organizer, self._choose_closing_phase(), dev=dev)

    def do_moderate(self):
        status = self.random.choice(["hidden", "disqualified", "active"])
        run = self._choose_submission()
        return run and self.organizer.post_form(
            f"manage/submissions/{run.pk}/", status=status, reason="x"
        )

    def do_approve(self):
        team = self._choose_row(self.campaign.teams.filter(is_baseline=False))
        undo = {"undo": ""} if team.approved else {}
        return self.organizer.post_form(f"manage/teams/{team.pk}/approve/", **undo)

    def do_grant(self):
        path = f"manage/teams/{self.random.choice(self.teams).team.pk}/grant/"
        closes = self.random.choice([PAST, FUTURE])
        return self.organizer.post_form(
            path, phase=self._choose_phase().pk, closes_date=closes, extra_submissions=0
        )

    def do_edit_settings(self):
        metric = self.random.choice(self.campaign.kind_instance.default_metrics)
        fields = {"ranking_metric": metric, "cased": self.random.random() < 0.5}
        return self.organizer.post_form(
            "manage/settings/", name="Simulated", access="public", **fields
        )

    def do_rescore(self):
        return self.organizer.post("rescore")

    def do_start_baseline(self):
        """It queues the run directly, since `run_baseline` stands in for every kind's systems."""
        test_set = self._choose_row(self.list_test_sets())
        if self._get_texts(test_set):
            run = test_set.baselines.create(system="simulated")
            self.campaign.jobs.create(action="baseline", target=run.pk, queue="baselines")

    # Imports and the admin

    def do_import(self):
        phase, test_set = (self.random.choice(self.manifest[k]) for k in ("phases", "test_sets"))
        index = int(test_set["source"][-1])
        table, key, value = self.random.choice(
            [
                (phase, "closes", date.fromisoformat(self.random.choice([PAST, FUTURE]))),
                (phase, "visibility", self.random.choice(VISIBILITIES)),
                (phase, "published", self.random.random() < 0.5),
                (phase, "references_released", self.random.random() < 0.5),
                (test_set, "outputs", self.random.choice([f"wrong{index}", f"reference{index}"])),
                (self.manifest, "cased", self.random.random() < 0.5),
                (
                    self.manifest,
                    "datasets",
                    [
                        {
                            "name": "i",
                            "direction": "ca-es",
                            "files": [f"reference{self.random.randrange(4)}"],
                        }
                    ],
                ),
            ]
        )
        previous = dict(table)
        table[key] = value
        response = self._import_manifest(overwrite=self.random.random() < 0.5)
        if response.status_code != 200:
            table.clear()
            table.update(previous)
        return response

    def do_import_earlier_export(self):
        self.exports.append(self.organizer.get("export").getvalue())
        overwrite = self.random.random() < 0.5
        return organizing.post_bundle(self.organizer, self.exports[0], overwrite=overwrite)

    def do_edit_in_admin(self):
        prefix = f"phases-{self.random.randrange(2)}"
        changes = self.random.choice(
            [
                {f"{prefix}-{name}": self.random.random() < 0.5}
                for name in ("published", "references_released")
            ]
            + [{f"{prefix}-closes_0": day, f"{prefix}-closes_1": "12:00"} for day in (PAST, FUTURE)]
        )
        path = f"/admin/campaigns/campaign/{self.campaign.pk}/change/"
        return organizing.post_admin_form(self.organizer, path, **changes)

    def do_delete_in_admin(self):
        if not (run := self._choose_submission()):
            return None
        path = f"/admin/submissions/submission/{run.pk}/delete/"
        response = self.organizer.web.post(path, {"post": "yes"})
        if not Submission.objects.filter(pk=run.pk).exists():
            self.deleted_ids.add(run.pk)
        return response

    # Workers

    def run_baseline(self, baseline, runner):
        """Stands in for a baseline's subprocesses, which take seconds."""
        return File("output.txt", encode_lines(self._get_texts(baseline.test_set).wrong))

    def do_run_one_job(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(baseline_job, "run_system", self.run_baseline)
            run_next_job(self.random.choice(Job.Queue.values))

    def do_drain_jobs(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(baseline_job, "run_system", self.run_baseline)
            drain_jobs()

    def do_drain_with_crashing_metric(self):
        if self.random.random() < 0.5:
            self.do_rescore()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(scoring_job, "_get_scorers", lambda *arguments: 1 / 0)
            self.do_drain_jobs()

    def do_run_jobs_without_storage(self):
        def raise_storage_error(*arguments):
            raise FileNotFoundError

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(default_storage, "open", raise_storage_error)
            for _ in range(2 * FailurePolicy.max_attempts):
                Job.objects.update(not_before=timezone.now())
                run_next_job("scoring")
