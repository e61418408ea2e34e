import pytest

from evaluation import Scorer
from tests.support.browser import build_attachment
from tests.support.example import (
    CORRECTED,
    DEMO_DIRECTORY,
    FAIR,
    GOOD,
    POOR,
    REFERENCE,
    SOURCE,
    read_demo_lines,
)


def format_bleu(output, reference=REFERENCE):
    return f"{Scorer([reference], lang='ca').score(output)['bleu'].score:.2f}"


def create_campaign(organizer, slug, kind="translation", **test_set_fields):
    """Submit the two forms that a campaign needs to accept uploads: campaign and test set."""
    organizer.click_link("New campaign")
    organizer.fill_form(name=slug, slug=slug, kind=kind)
    organizer.click_button("Create the campaign")
    organizer.fill_form(**test_set_fields)
    organizer.click_button("Save")
    organizer.expect_text("is ready")


def test_a_new_user_signs_up_uploads_and_finds_the_result(session_factory, team, slug):
    participant = session_factory(timezone_id="Asia/Tokyo")
    participant.join_campaign(slug, "newcomer")
    with participant.page.expect_download() as source_download:
        participant.click_link("Source")
    assert source_download.value.path().read_text().splitlines() == SOURCE
    participant.upload(build_attachment(GOOD[:-1]))
    participant.expect_text("29")
    participant.upload(build_attachment(GOOD), system="first run")
    participant.page.evaluate("window.reloaded = false")
    participant.expect_text(format_bleu(GOOD))
    participant.expect_text("GMT+9")
    assert participant.page.evaluate("window.reloaded") is False

    [row] = session_factory(java_script_enabled=False).wait_for_board(f"/{slug}/es-ca/", "newcomer")
    assert all(text in row for text in ("first run", format_bleu(GOOD)))


def test_a_campaign_from_creation_to_export(session_factory, organizer, slug):
    test_set_files = {
        "source": build_attachment(SOURCE),
        "references": build_attachment(REFERENCE, "A.txt"),
    }
    dev_source, dev_reference = read_demo_lines("dev.es.txt"), read_demo_lines("dev.ca.txt")
    dev_files = {
        "source": build_attachment(dev_source),
        "references": build_attachment(dev_reference),
    }
    create_campaign(organizer, slug, direction="es-ca", **dev_files)
    organizer.click_link("Edit the phase")
    organizer.fill_form(name="dev", opens_date="2025-01-01")
    organizer.click_button("Save")
    north_team, south_team = session_factory(), session_factory()
    for participant, name, output in (
        (north_team, "north", dev_reference),
        (south_team, "south", [*dev_reference[:-1], "Adeu"]),
    ):
        participant.join_campaign(slug, name)
        participant.upload(build_attachment(output))
        participant.expect_text(format_bleu(output, dev_reference))

    organizer.click_link("Add a phase")
    organizer.fill_form(name="final", opens_date="2025-02-01", visibility="blind")
    organizer.click_button("Save")
    organizer.click_link("Add a test set")
    organizer.fill_form(phase="final", direction="es-ca", **test_set_files)
    organizer.click_button("Save")
    for participant, output in ((north_team, FAIR), (south_team, GOOD)):
        participant.upload(build_attachment(output))
        participant.expect_text("withheld")
    assert north_team.wait_for_board(f"/{slug}/es-ca/", "blind") == []

    final_phase_card = organizer.page.get_by_role("region", name="Phase final")
    organizer.click_link("References", final_phase_card)
    organizer.fill_form(file=build_attachment(CORRECTED))
    organizer.click_button("Save and rescore")
    organizer.wait_for_board(f"/{slug}/es-ca/", "version 2")
    organizer.click_link("Manage")
    organizer.click_link("Queue")
    organizer.expect_text("Nothing is waiting")
    organizer.click_link("Set-up")
    organizer.click_button("Freeze and publish", final_phase_card)
    organizer.click_button("Release references", final_phase_card)

    visitor = session_factory()
    published_rows = visitor.wait_for_board(f"/{slug}/es-ca/", "south.*north")
    assert format_bleu(GOOD, CORRECTED) in published_rows[0]
    visitor.click_link("Compare two systems")
    visitor.expect_text(CORRECTED[0].split()[0])

    with organizer.page.expect_download() as export_download:
        organizer.click_link("Export the campaign")
    organizer.page.goto("/new/")
    organizer.page.locator("[name=bundle]").set_input_files(export_download.value.path())
    organizer.fill_form(address="elsewhere")
    organizer.click_button("Import")
    assert visitor.wait_for_board("/elsewhere/es-ca/", "south.*north") == published_rows


def make_demo_attachment(path):
    return build_attachment(
        (DEMO_DIRECTORY / path).read_text().splitlines(), path.rpartition("/")[2]
    )


@pytest.mark.parametrize(
    ("kind", "direction", "files", "sample", "baseline"),
    [
        ("segmentation", "es", {"source": "gold.tsv"}, "sample.tsv", "no-split"),
        (
            "quality-estimation",
            "es-ca",
            {"source": "source.tsv", "references": "labels.txt"},
            "sample.txt",
            "mean",
        ),
    ],
    ids=["segmentation", "quality"],
)
def test_a_campaign_of_another_kind_scores_a_baseline_and_an_upload(
    session_factory, organizer, slug, kind, direction, files, sample, baseline
):
    directory_name = kind.partition("-")[0]
    attachments = {
        field: make_demo_attachment(f"{directory_name}/{name}") for field, name in files.items()
    }
    create_campaign(organizer, slug, kind, direction=direction, **attachments)
    organizer.click_link("Add data")
    organizer.fill_form(
        name="train", direction=direction, first=make_demo_attachment(f"{directory_name}/train.tsv")
    )
    organizer.click_button("Save")
    organizer.click_link("Baselines")
    organizer.page.locator(f"[value={baseline}]").check()
    organizer.click_button("Start")
    organizer.expect_text("Its scores")
    participant = session_factory()
    participant.join_campaign(slug, directory_name)
    participant.upload(make_demo_attachment(f"{directory_name}/{sample}"), system="mine")
    assert len(participant.wait_for_board(f"/{slug}/{direction}/", f"mine.*{baseline}")) == 2


def test_system_combination(session_factory, organizer, slug):
    test_set_files = {"source": build_attachment(SOURCE), "references": build_attachment(REFERENCE)}
    create_campaign(organizer, slug, direction="es-ca", **test_set_files)
    participant = session_factory()
    participant.join_campaign(slug, "mixer")
    for name, output in (("weak", POOR), ("strong", GOOD)):
        participant.upload(build_attachment(output), system=name)
    participant.wait_for_board(f"/{slug}/es-ca/", "strong")
    organizer.click_link("Edit the phase")
    organizer.fill_form(opens_date="2025-01-01", closes_date="2025-02-01")
    organizer.click_button("Save")
    organizer.click_link("System combination")
    organizer.fill_form(closes_date="2099-01-01")
    organizer.click_button("Release outputs")
    participant.click_link("Data")
    with participant.page.expect_download():
        participant.click_link("Outputs to combine")
    participant.upload(
        build_attachment(read_demo_lines("sample.es-ca.txt")), track="combination", system="mixed"
    )
    rows = participant.wait_for_board(f"/{slug}/es-ca/?track=combination", "mixed")
    assert (len(rows), "strong" in "".join(rows)) == (2, True)
