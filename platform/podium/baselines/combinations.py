"""Baselines that combine other outputs."""

from evaluation.corpus import File
from evaluation.kinds import get_baselines
from podium.baselines.availability import BASELINE_COMBINATION, COMBINATIONS
from podium.baselines.command_runner import CommandRunner
from podium.baselines.models import Baseline
from podium.baselines.systems import find_dev_dataset
from podium.campaigns.downloads import load_released_files, sanitize_filename
from podium.common import files
from podium.common.errors import ConflictError
from podium.jobs.runner import DependencyPending
from podium.submissions.release import DEV_REFERENCE_FILENAME


def run_combination(baseline: Baseline, runner: CommandRunner) -> File:
    test_set = baseline.test_set
    if baseline.system == BASELINE_COMBINATION:
        members = _load_baseline_outputs(baseline)
    else:
        members = load_released_files(test_set)
    paths = {member.name for member in members}
    test_paths = {path for path in paths if path.startswith("test/")}
    if len(test_paths) < 2:
        raise ConflictError("A combination needs the outputs of at least two systems.")
    tunable_paths = {path for path in test_paths if path.replace("test/", "dev/", 1) in paths}
    arguments = ["combine", "--lang", test_set.lang, "--method", COMBINATIONS[baseline.system][0]]
    arguments += ["--test", "test"]
    if DEV_REFERENCE_FILENAME in paths and len(tunable_paths) > 1:
        arguments += ["--dev", "dev", "--dev-ref", DEV_REFERENCE_FILENAME]
        for path in sorted(test_paths - tunable_paths):
            runner.write_log(f"Leaving out {path}, which has no dev output.")
            runner.commands.append(f"rm {path}")
        members = [member for member in members if member.name not in test_paths - tunable_paths]
    for member in members:
        runner.write_file(member)
    return runner.run_podium(arguments, stdout="output.txt")


def _load_baseline_outputs(baseline: Baseline) -> list[File]:
    test_set = baseline.test_set
    entries = get_baselines(baseline.campaign.kind)
    excluded_systems = [system for system, entry in entries.items() if not entry.is_combinable]
    other_baselines = test_set.baselines.exclude(system__in=[*COMBINATIONS, *excluded_systems])
    if other_baselines.filter(state__in=Baseline.PENDING).exists():
        raise DependencyPending
    members = {}
    # A later run of a system overwrites an earlier one.
    for other in other_baselines.filter(submission__isnull=False):
        assert other.submission is not None
        filename = f"{sanitize_filename(other.system)}.txt"
        members[f"test/{filename}"] = files.load_bytes(other.submission.upload.sha256)
        if other.dev_output_sha256:
            members[f"dev/{filename}"] = files.load_bytes(other.dev_output_sha256)
    if (dev_data := find_dev_dataset(test_set)) and len(dev_data.parts) == 2:
        members[DEV_REFERENCE_FILENAME] = dev_data.load_file(1).data
    return [File(filename, data) for filename, data in members.items()]
