"""Listing, starting and cancelling the baselines of a test set."""

from dataclasses import dataclass

from django.conf import settings
from django.db import transaction

from evaluation.baselines.recipe import parse_recipe
from evaluation.direction import Direction
from evaluation.kinds import get_baselines
from podium.accounts.models import User
from podium.baselines.models import Baseline
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.lifecycle import authorize_board_change, lock_phase
from podium.campaigns.models import Dataset, TestSet
from podium.common.errors import ConflictError
from podium.jobs.models import Job
from podium.jobs.queue import enqueue_job

BASELINE_COMBINATION = "combined-baselines"
# By system name: the `--method` of `podium combine`, and the title.
COMBINATIONS = {
    BASELINE_COMBINATION: ("auto", "Combination of the other baselines"),
    "combination": ("auto", "Combination of released outputs: the method that does better on dev"),
    "combination-mbr": ("mbr", "Combination of released outputs: minimum Bayes risk"),
    "combination-network": ("network", "Combination of released outputs: confusion network"),
}


@dataclass(frozen=True)
class BaselineOption:
    system: str
    title: str
    unavailable_reason: str = ""


def list_datasets(test_set: TestSet) -> list[Dataset]:
    return list(test_set.campaign.datasets.filter(direction=test_set.direction))


def find_program_system(kind_name: str) -> str | None:
    """Return the kind's system through which the operator's programs run, if it has one."""
    return next(
        (name for name, entry in get_baselines(kind_name).items() if entry.runs_program), None
    )


def list_baseline_options(test_set: TestSet) -> list[BaselineOption]:
    kind, direction = test_set.campaign.kind, Direction.from_string(test_set.direction)
    has_training_data = any(
        dataset.role == Dataset.Role.TRAIN for dataset in list_datasets(test_set)
    )
    options = [
        BaselineOption(
            system,
            entry.title,
            "Add training data for this direction first."
            if entry.needs_training and not has_training_data
            else entry.get_unavailable_reason(direction) or "",
        )
        for system, entry in get_baselines(kind).items()
        if not entry.runs_program  # only the operator names programs, in the settings
    ]
    if find_program_system(kind):
        options += [
            BaselineOption(name, "An outside system that the site's operator has installed")
            for name, definition in settings.COMMAND_BASELINES.items()
            if test_set.direction in definition.get("directions", [test_set.direction])
        ]
    if test_set.campaign.kind_instance.supports_combination:
        release_reason = "" if test_set.phase.outputs_released else "Release the outputs first."
        options += [
            BaselineOption(system, title, "" if system == BASELINE_COMBINATION else release_reason)
            for system, (_, title) in COMBINATIONS.items()
        ]
    return options


@transaction.atomic
def start_baseline(
    *, test_set: TestSet, system: str, recipe: str = "", by: User | None
) -> Baseline:
    authorize_board_change(test_set.phase)
    options_by_system = {option.system: option for option in list_baseline_options(test_set)}
    if system not in options_by_system:
        raise ConflictError(
            f"There is no baseline “{system}”. Choose from {', '.join(options_by_system)}."
        )
    if reason := options_by_system[system].unavailable_reason:
        raise ConflictError(f"{system} for {test_set}: {reason}")
    parse_recipe(recipe)
    baseline = test_set.baselines.create(system=system, recipe=recipe)
    enqueue_job(Job.Action.BASELINE, baseline.pk, campaign_id=test_set.campaign.pk)
    create_audit_entry(test_set.campaign, by, f"Started the baseline {baseline}.")
    return baseline


@transaction.atomic
def cancel_baseline(*, baseline: Baseline, by: User) -> None:
    """The worker polls the state every second, and then terminates the subprocess."""
    lock_phase(baseline.test_set.phase)
    pending = Baseline.objects.filter(pk=baseline.pk, state__in=Baseline.PENDING)
    if pending.update(state=Baseline.State.CANCELLED):
        create_audit_entry(baseline.campaign, by, f"Cancelled the baseline {baseline}.")
        notify_baseline_ended(baseline)


def notify_baseline_ended(baseline: Baseline) -> None:
    """A pending publication may be waiting for `baseline`; the ranking job completes it."""
    enqueue_job(Job.Action.RANK, baseline.test_set_id, campaign_id=baseline.campaign.pk)
