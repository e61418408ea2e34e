import io
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.errors import InputError
from podium.bundles.importing import import_campaign
from podium.bundles.schema import parse_campaign
from podium.bundles.sources import ZipBundle
from podium.campaigns.models import AuditEntry, Campaign
from podium.cli import main
from podium.demo.loading import load_demo
from podium.jobs.models import Job
from tests.support import example
from tests.support.clients import UserClient, attach_file, drain_jobs
from tests.support.example import FAIR, GOOD, POOR

WITH_OUTPUTS = {
    "test_set": 'outputs = "out/*"',
    "extra_files": {"out/A.b.txt": GOOD, "out/C.txt": POOR},
}
MANIFEST = example.MANIFEST.format(slug="x", settings="", phase="", test_set="")


def test_outputs_become_teams_and_a_second_run_changes_nothing(site, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("podium.cli.import_campaign.start_django", lambda migrate: None)
    ZipFile(io.BytesIO(example.build_bundle(**WITH_OUTPUTS).data)).extractall(tmp_path)

    def import_and_get_counts():
        assert main(["import", str(tmp_path / "campaign.toml")]) == 0
        drain_jobs()
        return Campaign.objects.get().revision, Job.objects.count(), AuditEntry.objects.count()

    assert import_and_get_counts() == import_and_get_counts()
    captured = capsys.readouterr()
    assert "Nothing changed" in captured.out
    assert "100%" in captured.err
    assert [row["team"] for row in UserClient("p", Campaign.objects.get()).get_rows()] == [
        "A.b",
        "C",
    ]


@pytest.mark.parametrize(
    ("bundle_arguments", "expected_message"),
    [
        ({"phase": "close = 2027-01-01"}, r"phases\[1\].close: unknown key"),
        ({"phase": "closes = 2027-01-01T12:00:00"}, "time zone"),
        ({"phase": 'closes = "2027-01-01"'}, "without quotes"),
        ({"phase": "closes = 2020-01-01"}, r"phases\[1\].closes"),
        ({"phase": 'visibility = "secret"'}, r"phases\[1\].visibility"),
        ({"phase": "submissions_per_day = -1"}, "submissions_per_day"),
        ({"settings": "cased = yes"}, "line 4"),
        ({"settings": 'metrics = ["meteor"]'}, "metrics: Choose from"),
        ({"settings": 'kind = "poetry"'}, "kind"),
        ({"slug": "admin"}, "slug"),
        ({"test_set": 'phase = "dev"'}, r"test_sets\[1\]: phase"),
        ({"test_set": 'outputs = "none/*"'}, "no file matches"),
        ({"test_set": 'outputs = "/etc/*"'}, "no file matches"),
        ({"test_set": 'baselines = ["command"]'}, "no baseline"),
        ({"extra_files": {"ca.txt": GOOD[:-1]}}, "29"),
    ],
)
def test_an_invalid_file_reports_the_error_location_and_imports_nothing(
    site, bundle_arguments, expected_message
):
    with pytest.raises(InputError, match=expected_message):
        import_campaign(bundle=ZipBundle(example.build_bundle(**bundle_arguments)))
    assert not Campaign.objects.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    encoded = MANIFEST.replace("\n", "\r\n").encode(encoding)
    assert parse_campaign(encoded) == parse_campaign(MANIFEST.encode())


@settings(derandomize=True, deadline=None)
@given(st.integers(0, len(MANIFEST)), st.integers(0, 20), st.binary(max_size=6))
def test_a_corrupted_file_is_parsed_or_refused_with_a_message(start, length, noise):
    corrupted = MANIFEST.encode()[:start] + noise + MANIFEST.encode()[start + length :]
    try:
        assert parse_campaign(corrupted).phases
    except InputError as error:
        assert "campaign.toml" in str(error)


def test_only_its_organizers_import_over_a_campaign(campaign, non_member):
    other = UserClient("other", can_organize=True)
    for user_client, slug, expected_status in ((other, "iberian", 409), (non_member, "fresh", 403)):
        form_data = {
            "bundle": attach_file(example.build_bundle(slug, **WITH_OUTPUTS).data, "b.zip")
        }
        assert user_client.api.post("/api/v1/imports", form_data).status_code == expected_status
    assert (Campaign.objects.count(), campaign.teams.count()) == (1, 0)


def test_an_export_imports_to_the_same_leaderboards(owner, rival, organizer, phase):
    chosen = owner.submit(GOOD, system="=picked", description="two\nlines")
    owner.submit(POOR, system="later")
    owner.post(f"submissions/{chosen.pk}/primary")
    rival.submit(FAIR, tokenized=True)
    rival.post(f"submissions/{rival.submit(GOOD).pk}/withdraw")
    organizer.post_form(f"manage/phases/{phase.pk}/publish/")
    archive = organizer.get("export").getvalue()
    form_data = {"bundle": attach_file(archive, "export.zip"), "address": "again"}
    assert organizer.api.post("/api/v1/imports", form_data).status_code == 200
    drain_jobs()

    def get_boards(slug):
        organizer.slug = slug
        queries = ("", "runs=all", "domain=news")
        return [[row | {"id": 0} for row in organizer.get_rows(query)] for query in queries]

    assert get_boards("again") == get_boards("iberian")
    assert len(get_boards("again")[1]) == 3
    names = {name.rpartition("/")[2] for name in ZipFile(io.BytesIO(archive)).namelist()}
    assert names >= {"run.txt", "cleaned.txt", "scores.json", "scores.csv", "campaign.toml"}


def test_each_example_exports_and_imports_again(site):
    load_demo()
    Job.objects.filter(queue="baselines").delete()
    operator = UserClient("operator", is_superuser=True)
    for campaign in list(Campaign.objects.all()):
        drain_jobs()
        operator.slug = campaign.slug
        direction = campaign.phases.get().test_sets.first().direction
        expected_scores = [(row["team"], row["scores"]) for row in operator.get_rows("", direction)]
        archive = attach_file(operator.get("export").getvalue(), "export.zip")
        operator.slug += "-2"
        operator.api.post("/api/v1/imports", {"bundle": archive, "address": operator.slug})
        drain_jobs()
        assert (
            [(row["team"], row["scores"]) for row in operator.get_rows("", direction)]
            == expected_scores
            != []
        )
