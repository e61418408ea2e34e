"""No change may expose a hidden reference, in whatever order the campaign is set up."""

import json

import pytest

from podium.campaigns.models import Campaign
from podium.campaigns.teams import create_team, join_team
from tests.support.clients import attach_file, drain_jobs, read_body
from tests.support.example import (
    DEMO_DIRECTORY,
    FAIR,
    GOOD,
    REFERENCE,
    REFERENCE_MARKER,
    SOURCE,
    encode_lines,
    read_demo_lines,
)
from tests.support.organizing import (
    add_dataset,
    add_test_set,
    close_phase,
    get_text,
    import_example,
    post_admin_form,
    read_zip,
    release_outputs,
)

EXPOSURE_MESSAGE = "of the hidden references"
REVERSE_TEST_SET = '[[test_sets]]\ndirection = "ca-es"\nsource = "ca.txt"\nreferences = ["es.txt"]'
OTHER_SOURCE, OTHER_REFERENCE = read_demo_lines("into-es.es.txt"), read_demo_lines("into-es.pt.txt")
SETTINGS_FIELDS = {"name": "Iberian", "access": "public", "ranking_metric": "bleu"}


def test_a_reference_that_is_another_source_is_refused_with_both_files_named(organizer):
    detail = import_example(organizer, slug="multiway", test_set=REVERSE_TEST_SET).json()["detail"]
    assert "100% of the hidden references “ca.txt” of es-ca (test)" in detail
    assert "the source “ca.txt” of ca-es (test)" in detail
    assert REFERENCE_MARKER not in detail
    assert not Campaign.objects.filter(slug="multiway").exists()


def test_declared_shared_references_are_stated_on_pages_exports_and_the_api(
    organizer, owner, client
):
    owner.submit(GOOD)
    paths = ["es-ca/", "results/", "es-ca/table.md", "es-ca/table.tex"]

    def list_notices():
        pages = [read_body(client.get(f"/iberian/{path}")) for path in paths]
        api_flag = owner.get("leaderboards/es-ca").json()["shares_references"]
        return [api_flag, *("references are public" in page for page in pages)]

    assert not any(list_notices())
    import_example(organizer, settings="shares_references = true", test_set=REVERSE_TEST_SET)
    assert all(list_notices())
    assert EXPOSURE_MESSAGE in get_text(organizer.post_form("manage/settings/", **SETTINGS_FIELDS))
    assert all(list_notices())


def test_the_admin_cannot_revoke_the_declaration(organizer, operator, campaign):
    import_example(organizer, settings="shares_references = true", test_set=REVERSE_TEST_SET)
    path = f"/admin/campaigns/campaign/{campaign.pk}/change/"
    assert EXPOSURE_MESSAGE in get_text(post_admin_form(operator, path, shares_references=False))
    assert Campaign.objects.get().shares_references


SGML = [
    '<refset trglang="ca"><doc docid="d" sysid="A">',
    *(f'<seg id="{number}">{line}</seg>' for number, line in enumerate(REFERENCE, 1)),
    "</doc></refset>",
]
DATASETS = {
    "reverse direction": ("ca-es", REFERENCE),
    "another pair": ("ca-fr", REFERENCE),
    "two columns": (
        "es-ca",
        [f"{source}\t{reference}" for source, reference in zip(SOURCE, REFERENCE, strict=True)],
    ),
    "reordered": ("es-ca", sorted(REFERENCE)),
    "sgml": ("es-ca", SGML),
    "json lines": ("es-ca", [json.dumps({"target": line}) for line in REFERENCE]),
    "a third of it": ("es-ca", [*read_demo_lines("train.ca.txt"), *REFERENCE[:10]]),
}


@pytest.mark.parametrize("case", DATASETS)
def test_a_dataset_with_the_reference_is_refused(organizer, campaign, case):
    direction, content = DATASETS[case]
    text = get_text(add_dataset(organizer, content, "leak", direction))
    assert "“ca.txt” of es-ca (test), in the dataset “leak” (leak.txt)" in text
    assert not campaign.datasets.exists()


def test_a_reference_split_over_datasets_is_refused_once_the_total_exceeds_the_limit(
    organizer, campaign
):
    assert EXPOSURE_MESSAGE not in get_text(add_dataset(organizer, REFERENCE[:4], "first"))
    text = get_text(add_dataset(organizer, REFERENCE[4:8], "second"))
    assert all(part in text for part in (EXPOSURE_MESSAGE, "first.txt", "second.txt"))
    assert campaign.datasets.count() == 1


def test_a_test_set_is_refused_if_an_existing_dataset_contains_it(organizer, phase):
    add_dataset(organizer, OTHER_REFERENCE)
    text = get_text(add_test_set(organizer, phase, "es-pt", OTHER_SOURCE, OTHER_REFERENCE))
    assert "“new.ref” of es-pt (test), in the dataset “data”" in text
    assert phase.test_sets.count() == 1


def test_a_new_reference_is_refused_if_an_existing_dataset_contains_it(organizer, test_set):
    add_dataset(organizer, GOOD)
    response = organizer.post_form(
        f"manage/test-sets/{test_set.pk}/", file=attach_file(GOOD), change="ca"
    )
    assert EXPOSURE_MESSAGE in get_text(response)
    assert test_set.scoring_versions.count() == 1


def test_a_reference_identical_to_its_source_is_refused(organizer, phase):
    assert EXPOSURE_MESSAGE in get_text(
        add_test_set(organizer, phase, "es-pt", *[OTHER_REFERENCE] * 2)
    )


def test_a_source_may_share_some_segments_with_its_own_reference(organizer, phase):
    normalized = [*OTHER_SOURCE[:10], *OTHER_REFERENCE[10:]]
    assert "is ready" in get_text(add_test_set(organizer, phase, "es-es", OTHER_SOURCE, normalized))


def test_a_reference_pasted_into_the_rules_is_refused(organizer):
    response = organizer.post_form(
        "manage/settings/", rules="\n".join(REFERENCE), **SETTINGS_FIELDS
    )
    assert "in the campaign's rules" in get_text(response)


SHORT_SEGMENTS = ["Sí.", "No.", "Bom dia!", "Obrigado.", "Adeus.", "Talvez.", "Abrir", "Fechar"]


def test_a_test_set_of_short_segments_is_protected_and_a_few_may_recur(organizer, phase):
    add_test_set(
        organizer,
        phase,
        "es-pt",
        [f"palabra {index}" for index in range(len(SHORT_SEGMENTS))],
        SHORT_SEGMENTS,
    )
    assert EXPOSURE_MESSAGE in get_text(add_dataset(organizer, SHORT_SEGMENTS, "all"))
    assert "can now download" in get_text(add_dataset(organizer, SHORT_SEGMENTS[:3], "few"))


@pytest.mark.parametrize(
    ("kind", "direction", "path"),
    [
        ("quality-estimation", "es-ca", "quality/train.tsv"),
        ("segmentation", "es", "segmentation/gold.tsv"),
    ],
)
def test_a_labelled_file_is_refused_as_data_for_its_own_test_set(organizer, kind, direction, path):
    content = (DEMO_DIRECTORY / path).read_bytes()
    fields = {"name": kind, "slug": kind, "access": "public", "visibility": "live"}
    organizer.web.post("/new/", fields | {"kind": kind, "form": "campaign"})
    organizer.slug = kind
    phase = Campaign.objects.get(slug=kind).phases.get()
    organizer.post_form(
        "manage/test-sets/new/", phase=phase.pk, direction=direction, source=attach_file(content)
    )
    assert EXPOSURE_MESSAGE in get_text(add_dataset(organizer, content, direction=direction))


def test_a_declared_dataset_marks_only_the_boards_whose_references_it_contains(organizer, phase):
    add_test_set(organizer, phase, "es-pt", OTHER_SOURCE, OTHER_REFERENCE)
    add_dataset(organizer, REFERENCE, shares_references=True)
    boards = [organizer.get(f"leaderboards/{name}").json() for name in ("es-ca", "es-pt")]
    assert [board["shares_references"] for board in boards] == [True, False]


def test_one_test_set_in_two_phases_cannot_be_released_in_one(organizer, dev_phase, client):
    add_test_set(organizer, dev_phase, "es-ca", SOURCE, REFERENCE)
    close_phase(dev_phase)
    response = organizer.post_form(f"manage/phases/{dev_phase.pk}/release/")
    assert "in the released reference “new.ref” of es-ca (dev)" in get_text(response)
    assert client.get("/iberian/es-ca/references/?phase=dev").status_code == 404


def test_a_released_test_set_cannot_be_added_as_a_hidden_one(organizer, phase, dev_phase):
    close_phase(phase)
    organizer.post_form(f"manage/phases/{phase.pk}/release/")
    assert EXPOSURE_MESSAGE in get_text(
        add_test_set(organizer, dev_phase, "es-ca", SOURCE, REFERENCE)
    )


def test_no_test_set_can_be_added_to_a_phase_with_released_references(organizer, phase):
    close_phase(phase)
    organizer.post_form(f"manage/phases/{phase.pk}/release/")
    response = add_test_set(organizer, phase, "es-pt", OTHER_SOURCE, OTHER_REFERENCE)
    assert "would be public at once" in get_text(response)
    assert phase.test_sets.count() == 1


def test_an_uploaded_reference_is_excluded_from_the_combination_archive(
    organizer, owner, campaign, phase
):
    create_team(campaign=campaign, user=organizer.user, name="Trials")
    reference_copy = organizer.submit(REFERENCE, name="gold.txt", system="trial")
    owner.submit(GOOD)
    close_phase(phase)
    assert "the file “gold.txt” of Trials / trial" in get_text(release_outputs(organizer, phase))
    assert owner.get("test-sets/es-ca/outputs").status_code == 404

    moderation_path = f"manage/submissions/{reference_copy.pk}/"
    organizer.post_form(moderation_path, status="hidden", reason="A trial")
    release_outputs(organizer, phase)
    organizer.post_form(moderation_path, status="active", reason="Back")
    assert list(read_zip(owner.get("test-sets/es-ca/outputs")).values()) == [encode_lines(GOOD)]


def test_a_hidden_submission_leaves_the_archive_and_is_not_restored_once_it_is_the_reference(
    organizer, owner, rival, phase, test_set
):
    owner.submit(GOOD)
    hidden = rival.submit(FAIR)
    close_phase(phase)
    release_outputs(organizer, phase)
    test_set_path = f"manage/test-sets/{test_set.pk}/"
    assert EXPOSURE_MESSAGE in get_text(
        organizer.post_form(test_set_path, file=attach_file(FAIR), change="ca")
    )
    organizer.post_form(f"manage/submissions/{hidden.pk}/", status="hidden", reason="Post-edited")
    organizer.post_form(test_set_path, file=attach_file(FAIR), change="ca")
    drain_jobs()
    response = organizer.post_form(
        f"manage/submissions/{hidden.pk}/", status="active", reason="Back"
    )
    assert EXPOSURE_MESSAGE in get_text(response)
    assert list(read_zip(owner.get("test-sets/es-ca/outputs")).values()) == [encode_lines(GOOD)]


def test_teammates_cannot_read_a_reference_that_an_organizer_uploaded_for_them(organizer, owner):
    join_team(team=owner.team, user=organizer.user)
    reference_copy = organizer.submit(
        [line.replace(".", " .") for line in REFERENCE], tokenized=True
    )
    ordinary = organizer.submit(GOOD)
    assert REFERENCE_MARKER in read_body(organizer.get_page(f"submissions/{reference_copy.pk}/"))
    assert REFERENCE_MARKER not in read_body(owner.get_page(f"submissions/{reference_copy.pk}/"))
    assert owner.get(f"submissions/{reference_copy.pk}/original").status_code == 403
    assert owner.get(f"submissions/{ordinary.pk}/original").content == encode_lines(GOOD)


def test_a_baseline_that_writes_the_reference_fails(organizer, test_set, settings, tmp_path):
    (tmp_path / "reference").write_bytes(encode_lines(REFERENCE))
    settings.COMMAND_BASELINES = {"oracle": {"command": ["cat", str(tmp_path / "reference")]}}
    organizer.post_form(f"manage/test-sets/{test_set.pk}/baselines/", systems="oracle")
    drain_jobs()
    baseline = test_set.baselines.get()
    assert (baseline.state, baseline.submission, EXPOSURE_MESSAGE in baseline.log) == (
        "failed",
        None,
        True,
    )
