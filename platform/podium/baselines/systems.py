"""Training a single system, or loading it from the cache, and running it."""

from importlib.metadata import version
from zipfile import ZipFile

import tomli_w
from django.conf import settings

from evaluation.baselines.recipe import parse_recipe
from evaluation.corpus import File
from evaluation.exposure import text
from evaluation.exposure.fingerprints import ReferenceFingerprint, search_index
from evaluation.kinds import get_baseline
from podium.baselines.availability import find_program_system, list_datasets
from podium.baselines.command_runner import CommandRunner, format_command
from podium.baselines.models import Baseline, TrainedModel
from podium.campaigns.downloads import make_dataset_filename
from podium.campaigns.exposure import compare_references
from podium.campaigns.inventory import DownloadCategory, describe_dataset, list_references
from podium.campaigns.models import Dataset, TestSet
from podium.common import files
from podium.common.errors import ConflictError


def find_dev_dataset(test_set: TestSet) -> Dataset | None:
    return next(
        (
            dataset
            for dataset in reversed(list_datasets(test_set))
            if dataset.role == Dataset.Role.DEV
        ),
        None,
    )


def run_system(baseline: Baseline, runner: CommandRunner) -> File:
    test_set, campaign = baseline.test_set, baseline.campaign
    program_definition = settings.COMMAND_BASELINES.get(baseline.system)
    system, recipe = baseline.system, baseline.recipe
    if program_definition:
        system = find_program_system(campaign.kind) or system
        recipe = tomli_w.dumps(
            {key: value for key, value in program_definition.items() if key != "directions"}
        )
    dev_data = find_dev_dataset(test_set)
    datasets = []
    if get_baseline(campaign.kind, system).needs_training:
        datasets = [
            dataset
            for dataset in list_datasets(test_set)
            if dataset.role == Dataset.Role.TRAIN or dataset == dev_data
        ]
    arguments = ["baseline", "train", system, "--kind", campaign.kind]
    arguments += ["--direction", test_set.direction]
    _check_overlap(baseline, datasets)
    for dataset in datasets:
        parts = dataset.load_files()
        arguments.append(f"--{dataset.role}")
        for index, part in enumerate(parts):
            arguments.append(
                runner.write_file(File(f"data/{make_dataset_filename(dataset, index)}", part.data))
            )
    if recipe:
        arguments += ["--recipe", runner.write_file(File("recipe.toml", recipe.encode()))]
    cache_key_parts = [version("podium"), campaign.kind, system, test_set.direction, recipe]
    cache_key_parts += [
        f"{dataset.role}:{part['sha256']}" for dataset in datasets for part in dataset.parts
    ]
    source_data = campaign.kind_instance.write_source(test_set.source, "text").data
    source_path = runner.write_file(File("source.txt", source_data))
    if datasets and "selection" in parse_recipe(baseline.recipe):
        arguments += ["--cover", source_path]
        cache_key_parts.append(test_set.source_sha256)
    _train_model(
        [*arguments, "--model", "model"],
        files.compute_digest(files.encode_json(cache_key_parts)),
        runner,
    )

    run_arguments = [
        "baseline",
        "run",
        "--model",
        "model",
        *(["--allow-command"] if program_definition else []),
    ]
    output = runner.run_podium(run_arguments, stdin=source_path, stdout="output.txt")
    if dev_data and campaign.kind_instance.supports_combination:
        dev_source_path = runner.write_file(File("dev.source.txt", dev_data.load_file(0).data))
        baseline.dev_output_sha256 = files.store_bytes(
            runner.run_podium(run_arguments, stdin=dev_source_path).data
        )
        runner.commands.pop()  # only a later combination needs it
    return output


def _train_model(arguments: list[str], inputs_sha256: str, runner: CommandRunner) -> None:
    model_directory = runner.directory / "model"
    if cached_model := TrainedModel.objects.filter(inputs_sha256=inputs_sha256).first():
        runner.commands.append(format_command(arguments))
        runner.write_log("Using the model that was trained earlier on the same inputs.")
        archive_path = runner.write_file(File("model.zip", files.load_bytes(cached_model.sha256)))
        with ZipFile(runner.directory / archive_path) as archive:
            archive.extractall(model_directory)
        return
    runner.run_podium(arguments)
    paths = sorted(path for path in model_directory.rglob("*") if path.is_file())
    members = [File(str(path.relative_to(model_directory)), path.read_bytes()) for path in paths]
    digest = files.store_bytes(files.create_zip("model.zip", members).data)
    TrainedModel.objects.get_or_create(inputs_sha256=inputs_sha256, defaults={"sha256": digest})


def _check_overlap(baseline: Baseline, datasets: list[Dataset]) -> None:
    """Public references pass the exposure check, but a baseline must not train on them either."""
    test_set, downloads = baseline.test_set, [describe_dataset(dataset) for dataset in datasets]
    comparisons = compare_references(list(list_references(test_set)), downloads)
    for comparison in comparisons:
        if exposure := comparison.find_exposure(DownloadCategory.DATA, DownloadCategory.DECLARED):
            raise ConflictError(
                f"{exposure.overlap.share:.0%} of the test references are in "
                f"{exposure.downloads[0].label}, which a baseline must not see."
            )
    source_fingerprint = ReferenceFingerprint.from_secrets(
        text.list_secrets(test_set.source.segments)
    )
    for download in downloads:
        source_overlap = source_fingerprint.measure_overlap(
            search_index(download.load_index(), source_fingerprint.hashes)
        )
        reference_count = max(
            comparison.measure_overlap(download).segment_count for comparison in comparisons
        )
        overlaps = [
            f"{count} of its {test_set.segment_count} {noun}"
            for count, noun in (
                (source_overlap.segment_count, "source segments"),
                (reference_count, "references"),
            )
            if count
        ]
        if overlaps:
            baseline.warning += (
                f"“{download.dataset}” overlaps the test set: it holds {' and '.join(overlaps)}. "
            )
