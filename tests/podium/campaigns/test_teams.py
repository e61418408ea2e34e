import pytest
from django.core import mail

from tests.support.clients import UserClient, read_body, update_row
from tests.support.example import GOOD


def test_an_invitation_link_joins_a_team_but_not_a_second_one(owner, rival, non_member):
    non_member.post_form(f"team/join/{owner.team.invitation}/")
    assert non_member.get("team").json()["members"] == ["non_member", "owner"]
    assert non_member.post_form(f"team/join/{rival.team.invitation}/").status_code == 409


def test_a_replaced_link_stops_working(owner, non_member):
    owner.post_form("team/invitation/")
    assert non_member.post_form(f"team/join/{owner.team.invitation}/").status_code == 404


def test_team_names_differ_in_more_than_case(owner, non_member):
    assert "already a team" in read_body(non_member.post_form("team/", name="OWNERS"))


def test_a_member_who_has_submitted_cannot_leave_the_team(owner, rival):
    owner.submit(GOOD)
    assert owner.post_form("team/leave/").status_code == 409
    rival.post_form("team/leave/")
    assert rival.get("team").status_code == 403


def test_an_unapproved_team_can_upload_and_is_listed_once_approved(
    campaign, organizer, non_member, settings, django_capture_on_commit_callbacks
):
    settings.SENDS_MAIL = True
    update_row(campaign, approve_teams=True)
    applicant = UserClient("new", campaign, team="New")
    applicant.submit(GOOD)
    assert non_member.get_rows() == []
    with django_capture_on_commit_callbacks(execute=True):
        organizer.post_form(f"manage/teams/{applicant.team.pk}/approve/")
    assert [row["team"] for row in non_member.get_rows()] == ["New"]
    assert mail.outbox[0].to == ["new@example.org"]


@pytest.mark.parametrize("name", ["équipe", "ÉQUIPE", "E\u0301quipe", "Équipe\u00a0"])
def test_team_name_comparison_is_independent_of_the_database(campaign, non_member, name):
    UserClient("first", campaign, team="Équipe")
    response = non_member.post("team", {"name": name}, content_type="application/json")
    assert (response.status_code, campaign.teams.count()) == (409, 1)
