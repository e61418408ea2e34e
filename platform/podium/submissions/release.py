"""Releasing a closed phase's outputs under anonymous names, for system combination."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from random import SystemRandom

from podium.accounts.models import User
from podium.campaigns import lifecycle
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.fingerprints import load_file_index
from podium.campaigns.models import Phase, TestSet
from podium.common import files
from podium.submissions.models import ReleasedFile, Submission
from podium.submissions.primary import query_primary_ids

DEV_REFERENCE_FILENAME = "dev.ref.txt"


def release_outputs(*, phase: Phase, dev: Phase | None, closes: datetime, by: User) -> None:
    campaign, store_output = phase.campaign, cache(_store_cleaned_output)
    if not phase.outputs_released:
        # Cleaning is slow, so a first pass does it before the transaction takes its locks.
        list(_iterate_released_files(phase, dev, store_output))
    with guard_exposure(campaign):
        lifecycle.authorize_output_release(phase, dev)
        if not phase.outputs_released:
            ReleasedFile.objects.bulk_create(_iterate_released_files(phase, dev, store_output))
        if not campaign.tracks.filter(combination=True).exists():
            is_name_taken = campaign.tracks.filter(name="combination").exists()
            name = "system combination" if is_name_taken else "combination"
            campaign.tracks.update_or_create(name=name, defaults={"combination": True})
        phase.combination_closes = closes
        phase.save(update_fields=["combination_closes"])
        message = f"Opened {phase} for system combination until {closes:%Y-%m-%d %H:%M %Z}."
        create_audit_entry(campaign, by, message)


def _iterate_released_files(
    phase: Phase, dev_phase: Phase | None, store_output: Callable[[Submission], str]
) -> Iterator[ReleasedFile]:
    for test_set in phase.test_sets.all():
        dev_test_set = (
            dev_phase.test_sets.filter(direction=test_set.direction).first() if dev_phase else None
        )
        for path, run in _assign_paths(test_set, dev_test_set).items():
            digest = store_output(run)
            yield ReleasedFile(test_set=test_set, path=path, sha256=digest, submission=run)
        if dev_test_set:
            reference = next(iter(dev_test_set.active_scoring_version.load_references().values()))
            file = phase.campaign.kind_instance.write_output(reference, dev_test_set.source)
            yield ReleasedFile(
                test_set=test_set, path=DEV_REFERENCE_FILENAME, sha256=files.store_bytes(file.data)
            )


def _assign_paths(test_set: TestSet, dev_test_set: TestSet | None) -> dict[str, Submission]:
    """S2-1 is the second team's primary. The teams' order is random, and stored nowhere else."""
    teams = list(_group_runs(test_set).items())
    SystemRandom().shuffle(teams)
    dev_runs_by_team = _group_runs(dev_test_set) if dev_test_set else {}
    paths = {}
    for team_number, (team_id, runs) in enumerate(teams, 1):
        dev_runs = dev_runs_by_team.get(team_id, [])
        for run_number, run in enumerate(runs, 1):
            filename = f"S{team_number}-{run_number}.txt"
            paths[f"test/{filename}"] = run
            same_system_runs = [dev_run for dev_run in dev_runs if dev_run.system == run.system]
            # A team's primary is matched to its dev primary when no dev run has the same name.
            if matches := same_system_runs or (dev_runs if run_number == 1 else []):
                paths[f"dev/{filename}"] = matches[0]
    return paths


def _group_runs(test_set: TestSet) -> dict[int, list[Submission]]:
    """Return the eligible non-combination runs by team id, primaries first."""
    scorable = test_set.submissions.filter(state__in=Submission.SCORABLE, team__approved=True)
    runs = scorable.filter(track__combination=False, status=Submission.Status.ACTIVE)
    primary_pks = set(query_primary_ids(runs))
    runs_by_team: dict[int, list[Submission]] = {}
    for run in sorted(runs, key=lambda run: (run.pk not in primary_pks, -run.pk)):
        runs_by_team.setdefault(run.team_id, []).append(run)
    return runs_by_team


def _store_cleaned_output(run: Submission) -> str:
    test_set, campaign = run.test_set, run.campaign
    file = campaign.kind_instance.write_output(run.clean_segments().segments, test_set.source)
    load_file_index(campaign.kind, test_set.direction, [digest := files.store_bytes(file.data)])
    return digest
