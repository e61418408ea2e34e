import pytest

from podium.submissions.models import Submission
from tests.support.clients import attach_file, drain_jobs, read_body
from tests.support.example import CORRECTED, FAIR, GOOD, POOR


def list_systems(user_client):
    return [row["system"] for row in user_client.get_rows()]


def test_the_primary_is_the_latest_not_the_best_until_one_is_chosen(owner):
    best = owner.submit(GOOD, system="best")
    owner.submit(POOR, system="latest")
    assert list_systems(owner) == ["latest"]
    owner.post_form(f"submissions/{best.pk}/primary/")
    owner.submit(FAIR, system="later still")
    assert list_systems(owner) == ["best"]


def test_a_withdrawal_affects_one_team_and_refunds_nothing_scored(owner, rival):
    owner.submit(FAIR, system="earlier")
    withdrawn = owner.submit(GOOD, system="same")
    rival.submit(GOOD, system="same")
    assert rival.post(f"submissions/{withdrawn.pk}/withdraw").status_code == 404
    assert owner.post(f"submissions/{withdrawn.pk}/withdraw").status_code == 200
    assert [(row["team"], row["system"]) for row in owner.get_rows("runs=all")] == [
        ("Rivals", "same"),
        ("Owners", "earlier"),
    ]
    assert owner.get_remaining_quota() == 1


def test_a_file_withdrawn_before_scoring_is_refunded_and_never_scored(owner):
    pk = owner.upload(GOOD).json()["submissions"][0]["id"]
    owner.post(f"submissions/{pk}/withdraw")
    drain_jobs()
    assert owner.get_remaining_quota() == 3
    assert not Submission.objects.get().results.exists()


def test_the_board_lists_the_reason_of_a_disqualified_run_but_not_of_a_hidden_one(
    owner, rival, organizer
):
    for user_client, status in ((owner, "disqualified"), (rival, "hidden")):
        pk = user_client.submit(GOOD).pk
        organizer.post_form(f"manage/submissions/{pk}/", status=status, reason=f"why {status}")
        assert f"why {status}" in read_body(user_client.get_page(f"submissions/{pk}/"))
    board = read_body(rival.get_page("es-ca/"))
    assert (owner.get_rows(), "why disqualified" in board, "why hidden" in board) == (
        [],
        True,
        False,
    )


def test_published_results_are_immutable(owner, organizer, phase):
    pk = owner.submit(GOOD).pk
    organizer.post_form(f"manage/phases/{phase.pk}/publish/")
    responses = [owner.upload(FAIR), owner.post(f"submissions/{pk}/withdraw")]
    assert [response.status_code for response in responses] == [409, 409]
    assert len(owner.get_rows()) == 1


def test_results_cannot_be_published_while_a_submission_is_pending(owner, organizer, phase):
    owner.upload(GOOD)
    assert organizer.post_form(f"manage/phases/{phase.pk}/publish/").status_code == 409
    phase.refresh_from_db()
    assert not phase.published


@pytest.mark.django_db(transaction=True)  # the runner checks its connection after a failure
def test_withdrawing_the_run_whose_rescore_failed_completes_the_rescore(
    owner, rival, organizer, test_set, monkeypatch
):
    failing = owner.submit(GOOD)
    rival.submit(FAIR)
    clean_segments = Submission.clean_segments

    def clean_or_raise(submission):
        if submission == failing:
            raise ZeroDivisionError
        return clean_segments(submission)

    def get_reference_version():
        drain_jobs()
        return rival.get("leaderboards/es-ca").json()["reference_version"]

    monkeypatch.setattr(Submission, "clean_segments", clean_or_raise)
    organizer.post_form(
        f"manage/test-sets/{test_set.pk}/", file=attach_file(CORRECTED), change="ca"
    )
    assert get_reference_version() == 1
    assert owner.post(f"submissions/{failing.pk}/withdraw").status_code == 200
    assert get_reference_version() == 2
