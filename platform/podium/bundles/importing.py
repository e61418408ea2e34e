"""Creating or updating a campaign from `campaign.toml`: in one transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from evaluation.direction import Direction
from evaluation.errors import InputError
from podium.accounts.models import User
from podium.baselines.availability import start_baseline
from podium.bundles import schema, tables
from podium.bundles.merging import FieldValues, ThreeWayMerger
from podium.bundles.reading import LoadedTestSet, read_test_set
from podium.bundles.restoring import StateRestorer
from podium.bundles.sources import BundleReader
from podium.bundles.state import ExportState, read_state
from podium.bundles.submissions import merge_outputs
from podium.bundles.validation import create_row, locate_errors
from podium.campaigns.access import can_create_campaigns, is_campaign_organizer
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.datasets import DatasetParts, store_parts
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.models import Campaign, Phase, TestSet
from podium.campaigns.phases import release_references
from podium.common.errors import ConflictError
from podium.leaderboards.publication import request_publication

_MAX_AUDITED_CHANGES = 50


@dataclass(frozen=True)
class ImportResult:
    campaign: Campaign
    summary: str
    changes: list[str]


def import_campaign(
    *,
    bundle: BundleReader,
    by: User | None = None,
    slug: str = "",
    create_only: bool = False,
    overwrite: bool = False,
    dry_run: bool = False,
    confirm: Callable[[ImportResult], bool] | None = None,
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> ImportResult:
    """`by` is None for the operator at the command line, who may change any campaign.

    The changes are reported but rolled back with `dry_run`, or if `confirm` returns False for them.
    """
    spec = schema.parse_campaign(bundle.manifest)
    campaign = _find_campaign(spec, slug or spec.slug, by, create_only=create_only)
    # Files are read before the transaction, which on SQLite blocks every other writer.
    test_sets, dataset_parts = [], []
    for number, table in progress(list(enumerate(spec.test_sets, 1))):
        with locate_errors(f"test_sets[{number}]"):
            test_sets.append(read_test_set(table, campaign.kind, bundle))
    for number, dataset in enumerate(spec.datasets, 1):
        with locate_errors(f"datasets[{number}]"):
            Direction.from_string(dataset.direction)
            parts = [bundle.read_file(path) for path in dataset.files]
            dataset_parts.append(store_parts(campaign.kind, dataset.direction, parts))
    with locate_errors("state"):
        state = read_state(spec, bundle)
        restorer = StateRestorer(state, bundle) if state and not campaign.pk else None
    with transaction.atomic():
        importer = CampaignImporter(campaign, spec, by, state, restorer, overwrite=overwrite)
        result = importer.apply_changes(test_sets, dataset_parts)
        transaction.set_rollback(dry_run or (confirm is not None and not confirm(result)))
    return result


def _find_campaign(
    spec: schema.CampaignFile, slug: str, by: User | None, *, create_only: bool
) -> Campaign:
    """Return the stored campaign, or a validated new one that is not yet saved."""
    campaign = Campaign.objects.filter(slug=slug).first()
    if campaign is None:
        if by and not can_create_campaigns(by):
            raise ConflictError("You may not create campaigns.")
        campaign = Campaign(
            slug=slug, **spec.get_explicit_values("kind", *schema.CAMPAIGN_SETTINGS)
        )
        with locate_errors(""):
            campaign.full_clean()
    elif by and not is_campaign_organizer(by, campaign):
        raise ConflictError(f"The address “{slug}” is taken.")
    elif create_only:
        raise ConflictError(
            f"The address “{slug}” is taken. Give another address for a copy, or update that "
            "campaign under its Manage tab, with Update from a file."
        )
    elif spec.kind not in ("", campaign.kind):
        raise InputError(f"kind: {slug} is a {campaign.kind} campaign, and that cannot change.")
    return campaign


class CampaignImporter:
    """Applies a campaign file whose files are already stored, in the caller's transaction."""

    def __init__(
        self,
        campaign: Campaign,
        spec: schema.CampaignFile,
        by: User | None,
        state: ExportState | None,
        restorer: StateRestorer | None,
        *,
        overwrite: bool,
    ) -> None:
        self.campaign, self.spec, self.by, self.restorer = campaign, spec, by, restorer
        self.export_id = state.export_id if state else ""
        self.merger = ThreeWayMerger({}, overwrite)

    def apply_changes(
        self, test_sets: list[LoadedTestSet], dataset_parts: list[DatasetParts]
    ) -> ImportResult:
        campaign, merger, is_new = self.campaign, self.merger, not self.campaign.pk
        if is_new:
            with locate_errors(""):
                create_row(campaign)
            campaign.organizers.set([self.by] if self.by else [])
        declares_overlap = self.restorer is not None and self.restorer.state.format == 1
        with guard_exposure(campaign, declare=declares_overlap):
            campaign.refresh_from_db()
            import_record, _ = campaign.import_records.get_or_create(export_id=self.export_id)
            merger.entries = import_record.entries
            with locate_errors(""):
                tables.merge_settings(merger, campaign, self.spec, self.by, is_new=is_new)
            phases, phase_states = self._merge_structure()
            self._merge_datasets(dataset_parts)
            self._merge_test_sets(test_sets, phases)
            merger.raise_conflicts()
            self._apply_phase_states(phases, phase_states)
            import_record.save()
            if merger.changes:
                details = "; ".join(merger.changes[:_MAX_AUDITED_CHANGES])
                create_audit_entry(
                    campaign, self.by, merger.summary if is_new else f"{merger.summary} {details}."
                )
        return ImportResult(campaign, merger.summary, merger.changes)

    def _merge_structure(self) -> tuple[dict[str, Phase | None], dict[str, FieldValues]]:
        campaign, merger, spec = self.campaign, self.merger, self.spec
        phases: dict[str, Phase | None] = {phase.name: phase for phase in campaign.phases.all()}
        phase_states = {}
        for key, phase in _enumerate_unique("phases", spec.phases):
            with locate_errors(key):
                phases[phase.name], phase_states[phase.name] = tables.merge_phase(
                    merger, campaign, phase, self.by
                )
        for key, track in _enumerate_unique("tracks", spec.tracks):
            with locate_errors(key):
                tables.merge_track(merger, campaign, track, self.by)
        for key, team in _enumerate_unique("teams", spec.teams):
            with locate_errors(key):
                tables.merge_team(merger, campaign, team, self.by, is_restored=bool(self.restorer))
        campaign.ensure_default_track()
        return phases, phase_states

    def _merge_datasets(self, dataset_parts: list[DatasetParts]) -> None:
        keyed_tables = _enumerate_unique("datasets", self.spec.datasets, "direction")
        for (key, table), parts in zip(keyed_tables, dataset_parts, strict=True):
            with locate_errors(key):
                dataset = tables.merge_dataset(self.merger, self.campaign, table, parts, self.by)
            if dataset and self.restorer:
                self.restorer.add_dataset(table, dataset)

    def _merge_test_sets(
        self, test_sets: list[LoadedTestSet], phases: dict[str, Phase | None]
    ) -> None:
        item_keys = set()
        for number, loaded in enumerate(test_sets, 1):
            with locate_errors(key := f"test_sets[{number}]"):
                default_phase_name = self.spec.phases[0].name if len(self.spec.phases) == 1 else ""
                if (phase_name := loaded.table.phase or default_phase_name) not in phases:
                    raise InputError(f"phase must be one of {', '.join(phases)}.")
                item = tables.describe_test_set(phase_name, loaded.stored)
                if item.key in item_keys:
                    raise InputError(f"{item.name} is listed twice.")
                item_keys.add(item.key)
                phase = phases[phase_name]
                test_set = phase and tables.merge_test_set(self.merger, item, phase, loaded.stored)
                if not test_set:
                    continue
                submissions = merge_outputs(self.merger, test_set, item, loaded.outputs, self.by)
                if self.restorer:
                    self.restorer.restore_test_set(loaded.table, test_set, submissions)
            with locate_errors(f"{key}.baselines"):
                self._start_baselines(test_set, loaded.table.baselines)

    def _start_baselines(self, test_set: TestSet, systems: list[str]) -> None:
        for system in systems:
            if not test_set.baselines.filter(system=system).exists():
                baseline = start_baseline(test_set=test_set, system=system, by=self.by)
                self.merger.add_change("baseline", f"Start the baseline {baseline}")

    def _apply_phase_states(
        self, phases: dict[str, Phase | None], phase_states: dict[str, FieldValues]
    ) -> None:
        """Runs last, because a published or released phase accepts no more test sets."""
        for key, table in _enumerate_unique("phases", self.spec.phases):
            if (phase := phases[table.name]) is None:
                continue
            states = phase_states[table.name]
            with locate_errors(key):
                if self.restorer:
                    self.restorer.restore_phase(table, phase)
                if states.get("published") and not phase.published:
                    request_publication(phase=phase, by=self.by)
                if states.get("references_released") and not phase.references_released:
                    release_references(phase=phase, by=self.by)


def _enumerate_unique[T: schema.NamedTable](
    key: str, named_tables: Sequence[T], *identity_fields: str
) -> Iterator[tuple[str, T]]:
    """Yield each table with its key in the file, such as `phases[2]`."""
    identities = set()
    for number, table in enumerate(named_tables, 1):
        if (
            identity := tuple(table.get_explicit_values("name", *identity_fields).values())
        ) in identities:
            raise InputError(f"{key}[{number}]: “{table.name}” is listed twice.")
        identities.add(identity)
        yield f"{key}[{number}]", table
