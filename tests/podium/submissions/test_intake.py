import gzip
import hashlib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

import pytest
import sacrebleu
from django.db import connection
from django.utils import timezone

from evaluation.corpus import File
from podium.bundles.importing import import_campaign
from podium.bundles.sources import ZipBundle
from podium.campaigns.teams import join_team
from podium.common import files
from podium.jobs.models import Job
from podium.submissions.models import Submission, Upload
from tests.support import example
from tests.support.clients import UserClient, attach_file, drain_jobs, read_body, update_row
from tests.support.example import FAIR, GOOD, POOR, REFERENCE, SOURCE, encode_lines


def test_scores_equal_case_insensitive_sacrebleu(owner):
    owner.submit(GOOD)
    assert owner.get_rows()[0]["scores"] == pytest.approx(
        {
            "bleu": sacrebleu.BLEU(lowercase=True).corpus_score(GOOD, [REFERENCE]).score,
            "ter": sacrebleu.TER().corpus_score(GOOD, [REFERENCE]).score,
            "chrf": sacrebleu.CHRF(lowercase=True).corpus_score(GOOD, [REFERENCE]).score,
        }
    )


def test_the_original_bytes_are_stored_before_any_worker_runs(owner):
    data = gzip.compress("\r\n".join(GOOD).encode("utf-16"))
    payload = owner.upload(data, "run.txt.gz").json()
    assert payload["sha256"] == hashlib.sha256(data).hexdigest()
    assert owner.get(f"submissions/{payload['submissions'][0]['id']}/original").content == data
    assert Job.objects.get().state == "queued"


def test_an_upload_that_cannot_be_stored_is_not_acknowledged(owner, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("podium.common.storage.DurableStorage._save", raise_disk_full)
    assert owner.upload([f"{line} Nou." for line in GOOD]).status_code == 503
    assert not Upload.objects.exists()
    assert owner.get_remaining_quota() == 3


def test_a_wrong_segment_count_is_refused_with_both_counts_and_not_charged(owner):
    page = owner.post_form("upload/", file=attach_file(GOOD[:-2]), system="typed")
    assert page.status_code == 400
    assert all(text in read_body(page) for text in ("28", "30", 'value="typed"'))
    assert owner.get_remaining_quota() == 3


def test_an_upload_over_the_quota_is_refused(owner):
    assert [owner.upload(GOOD).status_code for _ in range(4)] == [201, 201, 201, 409]


def test_the_daily_quota_resets_the_next_day(owner, phase):
    update_row(phase, submissions_per_day=1)
    assert [owner.upload(GOOD).status_code for _ in range(2)] == [201, 409]
    Submission.objects.update(received_at=timezone.now() - timedelta(days=1))
    assert owner.upload(GOOD).status_code == 201


@pytest.mark.django_db(transaction=True)
def test_one_of_several_concurrent_uploads_takes_the_last_quota_slot(campaign, phase, owner):
    teammates = [UserClient(f"teammate{number}", campaign) for number in range(4)]
    for teammate in teammates:
        join_team(team=owner.team, user=teammate.user)
    barrier = Barrier(len(teammates))

    def upload_concurrently(teammate):
        barrier.wait()
        try:
            return teammate.upload(GOOD).status_code
        finally:
            connection.close()

    for limit in range(1, 6):
        update_row(phase, submissions_per_direction=limit)
        with ThreadPoolExecutor(len(teammates)) as pool:
            assert sorted(pool.map(upload_concurrently, teammates)) == [201, 409, 409, 409]
    assert Submission.objects.count() == 5


@pytest.mark.parametrize(
    ("now", "expected_status"),
    [
        (datetime(2026, 7, 2, 11, 59, 59, tzinfo=UTC), 201),
        (datetime(2026, 7, 2, 12, 0, 1, tzinfo=UTC), 409),
    ],
)
def test_a_date_deadline_lasts_until_the_end_of_the_day_aoe(
    site, monkeypatch, now, expected_status
):
    campaign = import_campaign(
        bundle=ZipBundle(example.build_bundle(phase="closes = 2026-07-01"))
    ).campaign
    user_client = UserClient("late", campaign, team="Late")
    monkeypatch.setattr(timezone, "now", lambda: now)
    assert user_client.upload(GOOD).status_code == expected_status


def test_an_unopened_phase_hides_its_source_and_refuses_uploads(owner, phase):
    update_row(phase, opens=timezone.now() + timedelta(days=1))
    assert owner.get("test-sets/es-ca/source").status_code == 404
    assert "opens on" in owner.upload(GOOD[:3]).json()["detail"]
    assert owner.post("check", {"file": attach_file(GOOD)}).status_code == 409


def test_an_allowance_applies_to_one_team_only(owner, rival, organizer, phase):
    update_row(phase, closes=timezone.now() - timedelta(hours=1))
    grant = {"phase": phase.pk, "closes_date": "2099-01-01", "extra_submissions": 2}
    organizer.post_form(f"manage/teams/{owner.team.pk}/grant/", **grant)
    assert (owner.get_remaining_quota(), rival.get_remaining_quota()) == (5, 3)
    assert (owner.upload(GOOD).status_code, rival.upload(GOOD).status_code) == (201, 409)


def test_an_upload_with_notes_counts_after_confirmation_as_of_its_receipt(owner, phase):
    response = owner.upload(SOURCE, confirm=False)
    assert response.status_code == 202
    assert response.json()["unconfirmed"][0]["notes"]
    assert owner.get_remaining_quota() == 3
    update_row(phase, closes=timezone.now())
    for _ in range(2):
        assert owner.post(f"uploads/{response.json()['id']}/confirm").status_code == 200
    assert owner.get_remaining_quota() == 2


def test_a_repeated_output_is_noted_only_within_the_same_team(owner, rival):
    owner.submit(GOOD, system="first")
    notes_by_user = [
        user_client.post("check", {"file": attach_file(GOOD)}).json()[0]["notes"]
        for user_client in (owner, rival)
    ]
    assert [note["code"] for note in notes_by_user[0]] == ["repeat"]
    assert notes_by_user[1] == []


def test_a_zip_of_several_directions_shows_its_split_before_it_counts(site):
    second_test_set = (
        '[[test_sets]]\ndirection = "es-pt"\nsource = "es.txt"\nreferences = ["pt.txt"]'
    )
    bundle = example.build_bundle(
        test_set=second_test_set, extra_files={"pt.txt": example.read_demo_lines("test.pt.txt")}
    )
    user_client = UserClient(
        "both", import_campaign(bundle=ZipBundle(bundle)).campaign, team="Both"
    )
    portuguese = example.read_demo_lines("systems/es-pt/Aurora.txt")
    members = [
        File("run.es-pt.txt", encode_lines(portuguese)),
        File("run.es-ca.txt", encode_lines(GOOD)),
    ]
    page = user_client.post_form(
        "upload/", file=attach_file(files.create_zip("", members).data, "all.zip")
    )
    assert "run.es-pt.txt" in read_body(page)
    assert not Submission.objects.exists()
    user_client.web.post(page.redirect_chain[-1][0])
    assert {s.test_set.direction: s.load_segments() for s in Submission.objects.all()} == {
        "es-ca": GOOD,
        "es-pt": portuguese,
    }


def test_a_retry_with_the_same_key_submits_once(owner):
    first, retried = (owner.upload(GOOD, retry_key="k").json() for _ in range(2))
    assert first == retried
    assert owner.upload(FAIR, retry_key="k").json()["id"] != first["id"]


@pytest.mark.parametrize("line", ["qqq", ""])
def test_an_output_that_scores_zero_breaks_no_page(owner, rival, organizer, line):
    rival.submit(POOR)
    submission = owner.submit(["qqq", *[line] * 28, "qqq"])
    assert owner.get_rows()[1]["scores"]["bleu"] == 0
    charts = [f"es-ca/{name}.svg" for name in ("intervals", "significance", "progress")]
    for path in ["es-ca/", "results/", "es-ca/compare/", f"submissions/{submission.pk}/", *charts]:
        assert organizer.get_page(path).status_code == 200, path


def test_the_page_shows_what_the_clean_up_did(owner, rival):
    untokenized = rival.submit(GOOD)
    segmented = owner.submit(
        [line.replace("biblioteca", "biblio@@ teca") for line in GOOD], tokenized=True
    )
    assert segmented.results.get().scores["bleu"] == untokenized.results.get().scores["bleu"]
    assert "biblio@@ teca" in read_body(owner.get_page(f"submissions/{segmented.pk}/"))


def test_uploads_past_the_rate_or_size_limit_are_refused(owner, settings, monkeypatch):
    oversized = owner.post("submissions", {}, CONTENT_LENGTH=str(100 * 2**20))
    assert (oversized.status_code, "64 MB" in read_body(oversized)) == (413, True)
    settings.UPLOADS_PER_MINUTE = 2
    monkeypatch.setattr("podium.accounts.rates.time.time", lambda: 2e9)
    assert [owner.upload(GOOD[:1]).status_code for _ in range(3)] == [400, 400, 429]


def test_one_teams_backlog_does_not_starve_another(owner, rival, phase):
    update_row(phase, submissions_per_direction=None)
    for _ in range(6):
        owner.upload(GOOD)
    rival_submission_id = rival.upload(FAIR).json()["submissions"][0]["id"]
    assert (
        list(Job.objects.order_by("sort_time").values_list("target", flat=True)).index(
            rival_submission_id
        )
        == 1
    )
    drain_jobs()
    assert len(owner.get_rows("runs=all")) == 7
