from django.utils import timezone

from podium.bundles.importing import import_campaign
from podium.bundles.sources import ZipBundle
from tests.support import example
from tests.support.clients import attach_file, read_body, update_row
from tests.support.example import FAIR, GOOD, REFERENCE, REFERENCE_MARKER


def test_own_scores_only_shows_a_team_its_scores_without_a_rank(owner, rival, non_member, phase):
    owner.submit(FAIR)
    rival.submit(GOOD)
    update_row(phase, visibility="own")
    [row] = owner.get_rows()
    assert (row["team"], row["rank"], row["from_top"]) == ("Owners", None, None)
    assert non_member.get_rows() == []


def test_publication_reveals_the_scores_of_a_blind_phase(owner, non_member, organizer, phase):
    update_row(phase, visibility="blind")
    owner.submit(GOOD)
    assert (owner.get_rows(), len(organizer.get_rows())) == ([], 1)
    organizer.post_form(f"manage/phases/{phase.pk}/publish/")
    assert len(non_member.get_rows()) == 1


def test_references_and_analysis_become_public_only_after_closing_and_release(
    owner, rival, organizer, phase, client
):
    owner.submit(GOOD)
    rival.submit(FAIR)
    assert organizer.post_form(f"manage/phases/{phase.pk}/release/").status_code == 409
    update_row(phase, closes=timezone.now())
    organizer.post_form(f"manage/phases/{phase.pk}/release/")
    for page in ("references", "compare"):
        assert REFERENCE_MARKER in read_body(client.get(f"/iberian/es-ca/{page}/"))


def test_a_hidden_reference_is_rejected_as_a_dataset(organizer, campaign):
    fields = {"name": "oops", "direction": "es-ca", "role": "dev", "first": attach_file(REFERENCE)}
    assert "hidden references" in read_body(organizer.post_form("manage/datasets/new/", **fields))
    assert not campaign.datasets.exists()


def test_an_invitation_grants_access_to_an_invitation_only_campaign(campaign, non_member):
    update_row(campaign, access="invitation")
    assert non_member.get_page("").status_code == 404
    non_member.post_form(f"invitation/{campaign.invitation}/")
    assert non_member.get_page("").status_code == 200


def test_a_co_organizer_gains_and_loses_console_access(organizer, non_member):
    organizer.post_form("manage/people/", username="Non_Member")
    assert non_member.get_page("manage/").status_code == 200
    organizer.post_form(f"manage/organizers/{non_member.user.pk}/remove/")
    assert non_member.get_page("manage/").status_code == 404
    assert "Removed the organizer non_member" in read_body(organizer.get_page("manage/audit/"))


def test_a_campaign_created_after_the_first_request_is_served_immediately(site, client):
    assert client.get("/later/es-ca/").status_code == 404
    assert "/later/" not in read_body(client.get("/"))
    import_campaign(bundle=ZipBundle(example.build_bundle("later")))
    assert client.get("/later/es-ca/").status_code == 200
    assert "/later/" in read_body(client.get("/"))


def test_markdown_runs_no_script_and_loads_nothing(campaign, client):
    unsafe_markdown = (
        "**bold** <script>x</script> [a](javascript:x) ![i](https://example.org/i.png)"
    )
    update_row(campaign, description=unsafe_markdown)
    page = read_body(client.get("/iberian/"))
    assert "<strong>bold</strong>" in page
    assert not any(text in page for text in ("<script>x", '"javascript:', 'src="https'))
