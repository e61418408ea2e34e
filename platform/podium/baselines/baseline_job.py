"""The baseline job. Its output becomes an ordinary submission."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.db.models import TextField, Value
from django.db.models.functions import Concat

from evaluation.corpus import File
from evaluation.errors import InputError
from podium.baselines.availability import BASELINE_COMBINATION, COMBINATIONS, notify_baseline_ended
from podium.baselines.combinations import run_combination
from podium.baselines.command_runner import BaselineCancelled, CommandRunner
from podium.baselines.models import Baseline
from podium.baselines.systems import run_system
from podium.campaigns.downloads import sanitize_filename
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.fingerprints import load_file_index
from podium.campaigns.lifecycle import authorize_board_change
from podium.campaigns.teams import get_or_create_baseline_team
from podium.common.errors import ConflictError
from podium.jobs.models import Job
from podium.submissions import intake
from podium.submissions.reading import read_upload


def run_baseline_job(job: Job) -> None:
    pending = Baseline.objects.filter(pk=job.target, state__in=Baseline.PENDING)
    if not pending.update(state=Baseline.State.RUNNING):
        return
    baseline = Baseline.objects.get(pk=job.target)
    run_baseline = run_combination if baseline.system in COMBINATIONS else run_system
    try:
        with TemporaryDirectory(prefix="podium-baseline-") as directory:
            runner = CommandRunner(baseline, Path(directory))
            output = run_baseline(baseline, runner)
        _submit_output(
            baseline,
            File(f"{sanitize_filename(baseline.system)}.txt", output.data),
            runner.commands,
        )
    except BaselineCancelled:
        return
    except InputError as error:  # permanent, so the job is not retried
        _mark_failed(baseline.pk, str(error))


def handle_failure(job: Job) -> None:
    _mark_failed(job.target, "The worker failed on each attempt.")


def _mark_failed(pk: int, message: str) -> None:
    log = Concat("log", Value(f"{message}\n"), output_field=TextField())
    pending = Baseline.objects.filter(pk=pk, state__in=Baseline.PENDING)
    if pending.update(state=Baseline.State.FAILED, log=log):
        notify_baseline_ended(Baseline.objects.get(pk=pk))


def _submit_output(baseline: Baseline, file: File, commands: list[str]) -> None:
    test_set, team = baseline.test_set, get_or_create_baseline_team(baseline.campaign)
    [part] = read_upload(file=file, test_sets=[test_set], team=team)
    is_team_combination = (
        baseline.system in COMBINATIONS and baseline.system != BASELINE_COMBINATION
    )
    track = baseline.campaign.tracks.filter(combination=is_team_combination).first()
    if track is None:
        raise ConflictError("The campaign has no track for this baseline.")
    fields = intake.prepare_submission_fields(
        part, intake.SubmissionMetadata(track, baseline.system)
    )
    upload = intake.store_upload(team=team, file=file)
    load_file_index(baseline.campaign.kind, test_set.direction, [upload.sha256])  # before the lock
    with guard_exposure(baseline.campaign):  # teams download a baseline's output
        authorize_board_change(test_set.phase)
        queryset = Baseline.objects.filter(pk=baseline.pk)
        if not queryset.filter(state=Baseline.State.RUNNING).update(state=Baseline.State.DONE):
            return
        upload.save()
        queryset.update(
            submission=intake.create_submission(upload=upload, charged=False, **fields),
            progress=100,
            commands=commands,
            warning=baseline.warning,
            dev_output_sha256=baseline.dev_output_sha256,
        )
