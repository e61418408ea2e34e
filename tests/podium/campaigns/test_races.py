"""Two concurrent connections. The first pauses inside its transaction while the second starts."""

from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest
from django.db import connection, transaction

from evaluation.corpus import File
from podium.campaigns.datasets import create_dataset, store_parts
from podium.leaderboards.publication import publish_phase
from tests.support.example import GOOD, encode_lines, read_demo_lines
from tests.support.organizing import add_test_set, get_text

pytestmark = pytest.mark.django_db(transaction=True)


def run_concurrently(first_action, second_action):
    """Return the result of `second_action`, started before `first_action` has committed."""
    has_run, may_commit = Event(), Event()

    def run_first():
        with transaction.atomic():
            first_action()
            has_run.set()
            may_commit.wait(60)

    def run_and_disconnect(function):
        try:
            return function()
        finally:
            has_run.set()
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        first_future = pool.submit(run_and_disconnect, run_first)
        has_run.wait(60)
        second_future = pool.submit(run_and_disconnect, second_action)
        wait([second_future], timeout=1)  # without a lock it finishes here, on the old state
        may_commit.set()
        first_future.result()
        return second_future.result()


def test_an_upload_during_publication_is_refused(owner, phase):
    response = run_concurrently(
        lambda: publish_phase(phase=phase, by=None), lambda: owner.upload(GOOD)
    )
    assert (response.status_code, owner.team.submissions.count()) == (409, 0)


def test_publication_during_an_upload_is_refused(owner, organizer, phase):
    path = f"manage/phases/{phase.pk}/publish/"
    response = run_concurrently(lambda: owner.upload(GOOD), lambda: organizer.post_form(path))
    assert "still being scored" in get_text(response)


def test_a_concurrent_dataset_and_test_set_cannot_both_pass_the_exposure_check(
    organizer, campaign, phase
):
    source, reference = read_demo_lines("into-es.es.txt"), read_demo_lines("into-es.pt.txt")
    parts = store_parts(campaign.kind, "es-pt", [File("data.txt", encode_lines(reference))])
    response = run_concurrently(
        lambda: create_dataset(
            campaign=campaign, name="data", direction="es-pt", parts=parts, by=None
        ),
        lambda: add_test_set(organizer, phase, "es-pt", source, reference),
    )
    assert "of the hidden references" in get_text(response)
