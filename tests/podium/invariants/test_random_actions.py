"""After each of a seeded series of random actions, the invariants of docs/architecture.md hold.

The checks use the API and plain text search, and none of the code that keeps the invariants.
Set PODIUM_SIMULATION_SEEDS to run more series.
"""

import os
from collections import Counter
from dataclasses import replace

import pytest
from django.utils import timezone

from evaluation.kinds import KIND_PACKAGES, get_kind
from podium.campaigns import exposure, lifecycle
from podium.jobs import runner
from podium.jobs.registry import JOB_TYPES, FailurePolicy
from podium.leaderboards import board, entrants
from podium.submissions.models import Submission
from tests.support.clients import read_body
from tests.support.simulation import Simulation

SEED_COUNT, STEP_COUNT = int(os.environ.get("PODIUM_SIMULATION_SEEDS", "2")), 80
TEAM_ACTIONS = {"upload", "upload_reference", "confirm", "choose_primary", "withdraw"}
pytestmark = pytest.mark.django_db(transaction=True)  # failing jobs close the connection


class InvariantChecker:
    def __init__(self, simulation):
        self.simulation, self.organizer = simulation, simulation.organizer
        self.phases, self.runs, self.published_boards = self.get_phases(), {}, {}
        self.reached = Counter()

    def get_phases(self):
        return {phase.name: phase for phase in self.simulation.campaign.phases.all()}

    def check_invariants(self, action):
        items = self.organizer.get("submissions?limit=500").json()["items"]
        phases, runs = self.get_phases(), {item["id"]: item for item in items}
        self.check_references_are_hidden(runs)
        self.check_uploads_are_stored(runs)
        for name, phase in phases.items():
            self.check_lifecycle(action, self.phases[name], phase, runs)
        self.check_published_boards(action)
        self.phases, self.runs = phases, runs

    def check_references_are_hidden(self, runs):
        team, test_sets = self.simulation.teams[0], self.simulation.list_test_sets()
        listings = team.get("datasets").json() + team.get("baselines").json()
        responses = [team.api.get(url) for listing in listings for url in listing["urls"]]
        responses += [
            team.get(f"test-sets/{test_set.direction}/{name}?phase={test_set.phase}")
            for test_set in test_sets
            for name in ("source", "references", "outputs")
        ]
        responses += [
            team.get(f"submissions/{pk}/original") for pk in runs if runs[pk]["team"] == "A"
        ]
        obtainable = "\n".join(
            read_body(response) for response in responses if response.status_code == 200
        )
        for test_set in test_sets:
            if not test_set.phase.references_released:
                for lines in test_set.get_latest_scoring_version().load_references().values():
                    exposed_count = sum(line in obtainable for line in lines)
                    assert exposed_count < 0.9 * len(lines), f"invariant 1: {test_set} is exposed"

    def check_uploads_are_stored(self, runs):
        for pk, (_, data) in self.simulation.accepted.items():
            if pk not in self.simulation.deleted_ids:
                assert pk in runs, "invariant 2: an upload is gone"
                assert Submission.objects.get(pk=pk).upload.load_file().data == data, "invariant 2"
        for pk, run in self.runs.items():
            if run["state"] == "scored" and pk in runs:
                assert runs[pk]["state"] == "scored", "invariant 2: a score is lost"

    def check_lifecycle(self, action, before, after, runs):
        assert after.references_released >= before.references_released, "invariant 6: unreleased"
        assert after.outputs_released >= before.outputs_released, "invariant 6: unreleased"
        is_past = after.closes is not None and after.closes < timezone.now()
        is_extended = after.allowances.filter(closes__gt=timezone.now()).exists()
        if after.references_released and not before.references_released:
            self.reached["references released"] += 1
            is_final = after.published or after.publication_pending
            assert is_final or (is_past and not is_extended), "invariant 6: released while open"
        is_released = before.references_released or before.outputs_released
        self.reached["outputs released"] += after.outputs_released
        if action not in TEAM_ACTIONS:
            return
        is_late = is_past and not is_extended
        for pk, run in runs.items():
            if run["phase"] != after.name or run["track"] == "combination":
                continue
            if pk not in self.runs:
                assert not (is_released or before.published), "invariant 6: a late upload"
            elif is_released or (is_late and after.visibility != "blind"):
                self.reached["late team action"] += 1
                is_promoted = run["primary"] and not self.runs[pk]["primary"]
                assert not is_promoted, "invariant 6: a late choice of primary"

    def check_published_boards(self, action):
        boards = {
            test_set.pk: [
                self.simulation.teams[1].get(f"leaderboards/{test_set.direction}?{query}").json()
                for query in (f"phase={test_set.phase}", f"phase={test_set.phase}&runs=all")
            ]
            for test_set in self.simulation.list_test_sets()
            if test_set.phase.published
        }
        last_entry = self.simulation.campaign.audit.first().text
        for pk, published in self.published_boards.items():
            if pk in boards or not (action == "publish" and last_entry.startswith("Took back")):
                self.reached["published rows"] += len(published[1]["rows"])
                assert boards.get(pk) == published, "invariant 7: a published board changed"
        self.published_boards = boards


def run_simulations(kind_name, seeds, frequent_actions=()):
    """Return how often each state that the checks depend on was reached."""
    reached = Counter()
    for seed in seeds:
        checker, actions = (
            InvariantChecker(simulation := Simulation(kind_name, seed, frequent_actions)),
            [],
        )
        try:
            for _ in range(STEP_COUNT):
                actions.append(simulation.run_random_action())
                checker.check_invariants(actions[-1])
            simulation.do_drain_jobs()
        except AssertionError as error:
            error.add_note(f"Seed {seed}, after {actions}")
            raise
        reached += checker.reached
    return reached


@pytest.mark.parametrize("kind_name", KIND_PACKAGES)
def test_the_invariants_hold_after_every_action(site, kind_name):
    # Whichever of the two releases comes first rules out much of the other's path.
    reached = run_simulations(kind_name, range(0, SEED_COUNT, 2), ["release_references"])
    reached += run_simulations(kind_name, range(1, SEED_COUNT, 2), ["release_outputs"])
    assert len(+reached) == 3 + get_kind(kind_name).supports_combination, reached


def fail_scored_submissions(job):
    Submission.objects.filter(pk=job.target).update(state="failed")


FAULTY_SCORING = replace(
    JOB_TYPES["score"], failure_policy=FailurePolicy(handle_failure=fail_scored_submissions)
)
FAULTS = {
    "invariant 1": (exposure, "_check_campaign", lambda campaign, declare: None),
    "invariant 2": (runner, "JOB_TYPES", JOB_TYPES | {"score": FAULTY_SCORING}),
    "invariant 6": (lifecycle, "get_primary_change_refusal", lambda *arguments: ""),
    "invariant 7": (board, "load_rosters", entrants.query_rosters),
}


TRIGGERS = {
    "invariant 1": ["add_dataset"],
    "invariant 2": ["drain_with_crashing_metric"],
    "invariant 6": ["edit_phase", "choose_primary"],
    "invariant 7": ["publish", "approve"],
}


@pytest.mark.parametrize("invariant", FAULTS)
def test_the_checks_fail_without_the_code_that_keeps_an_invariant(site, monkeypatch, invariant):
    monkeypatch.setattr(*FAULTS[invariant])
    with pytest.raises(AssertionError, match=invariant):
        run_simulations("translation", range(4), TRIGGERS[invariant])
