"""A board never mixes two reference versions, signatures or clean-ups."""

from evaluation import Scorer
from podium.jobs.runner import run_next_job
from tests.support.clients import attach_file, drain_jobs
from tests.support.example import CORRECTED, FAIR, GOOD, REFERENCE


def get_version_and_scores(user_client):
    board = user_client.get("leaderboards/es-ca?runs=all").json()
    return board["reference_version"], {row["scores"]["bleu"] for row in board["rows"]}


def compute_bleu(*references):
    return Scorer(references, lang="ca").score(GOOD)["bleu"].score


def test_the_board_switches_to_a_new_reference_atomically(owner, rival, organizer, test_set):
    owner.submit(GOOD)
    rival.submit(GOOD)
    [name] = test_set.scoring_version.reference_names
    organizer.post_form(
        f"manage/test-sets/{test_set.pk}/", file=attach_file(CORRECTED), change=name
    )
    owner.upload(GOOD)  # arrives in the middle of the rescore
    old_state, new_state = (1, {compute_bleu(REFERENCE)}), (2, {compute_bleu(CORRECTED)})
    while run_next_job("scoring"):
        assert get_version_and_scores(owner) in (old_state, new_state)
    assert get_version_and_scores(owner) == new_state != old_state
    assert len(owner.get_rows("runs=all")) == 3


def test_an_added_reference_is_used_with_the_first_and_alone(owner, organizer, test_set):
    owner.submit(GOOD)
    organizer.post_form(
        f"manage/test-sets/{test_set.pk}/", file=attach_file(CORRECTED, "B.txt"), change=""
    )
    drain_jobs()
    assert get_version_and_scores(owner) == (2, {compute_bleu(REFERENCE, CORRECTED)})
    assert owner.get_rows("reference=B")[0]["scores"]["bleu"] == compute_bleu(CORRECTED)


def test_new_settings_rescore_and_can_show_both_cases(owner, organizer):
    owner.submit([line.upper() for line in GOOD])
    settings = {"name": "Iberian", "access": "public", "metrics": ["bleu", "bleu-cased"]}
    organizer.post_form("manage/settings/", ranking_metric="ter", **settings)
    drain_jobs()
    board = owner.get("leaderboards/es-ca").json()
    assert board["sort"] == "ter"
    assert board["rows"][0]["scores"]["bleu"] > 10 > board["rows"][0]["scores"]["bleu-cased"]
    assert "case:lc" in board["signatures"]["bleu"]
    assert "case:mixed" in board["signatures"]["bleu-cased"]


def test_a_new_cleanup_version_rescores_every_submission(
    owner, rival, campaign, test_set, monkeypatch
):
    owner.submit(GOOD)
    monkeypatch.setattr(campaign.kind_instance, "cleanup_version", "next")
    rival.submit(FAIR)
    board = owner.get("leaderboards/es-ca").json()
    assert (board["cleanup_version"], len(board["rows"])) == ("next", 2)
    assert test_set.get_latest_scoring_version().results.count() == 2
