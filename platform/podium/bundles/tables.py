"""Merging each kind of table in `campaign.toml`, through the use cases that the console calls."""

from functools import partial

from podium.accounts.models import User
from podium.bundles import schema
from podium.bundles.merging import FieldValues, MergeItem, ThreeWayMerger
from podium.bundles.submissions import find_team
from podium.bundles.validation import clean_values, create_row, get_values
from podium.campaigns import phases, setup, teams, test_sets
from podium.campaigns.datasets import DatasetParts, create_dataset
from podium.campaigns.models import Campaign, Dataset, Phase, Team, TestSet, Track
from podium.campaigns.models.team import fold_name
from podium.campaigns.test_sets import StoredTestSet
from podium.common.errors import ConflictError

PHASE_STATES = ("published", "references_released")


def merge_settings(
    merger: ThreeWayMerger,
    campaign: Campaign,
    spec: schema.CampaignFile,
    by: User | None,
    *,
    is_new: bool,
) -> None:
    merger.merge_item(
        MergeItem("campaign", "", spec.get_explicit_values(*schema.CAMPAIGN_SETTINGS)),
        None if is_new else campaign,
        read=partial(get_values, names=schema.CAMPAIGN_SETTINGS),
        create=lambda: campaign,
        update=lambda row, values: setup.update_campaign(
            campaign=row, values=clean_values(row, values), by=by
        ),
    )


def merge_phase(
    merger: ThreeWayMerger, campaign: Campaign, table: schema.PhaseTable, by: User | None
) -> tuple[Phase | None, FieldValues]:
    """Also return the `PHASE_STATES` to apply, which must wait for the phase's test sets."""
    item = MergeItem(
        "phase", table.name, table.get_explicit_values(*phases.SETTINGS, *PHASE_STATES)
    )
    states: FieldValues = {}

    def read_values(phase: Phase) -> FieldValues:
        values = get_values(phase, (*phases.SETTINGS, *PHASE_STATES))
        return values | {"published": phase.published or phase.publication_pending}

    def create_phase() -> Phase:
        states.update({name: True for name in PHASE_STATES if getattr(table, name)})
        return create_row(
            Phase(campaign=campaign, **table.get_explicit_values("name", *phases.SETTINGS))
        )

    def update_phase(phase: Phase, values: FieldValues) -> None:
        states.update({name: values.pop(name) for name in PHASE_STATES if name in values})
        if states.get("references_released") is False:
            raise ConflictError(f"The references of {phase} are released, which cannot be undone.")
        if states.get("published") is False:
            raise ConflictError(f"{phase} is published. Only the console can take that back.")
        phases.update_phase(phase=phase, values=clean_values(phase, values), by=by)

    row = merger.find_row(item, campaign.phases.all(), name=table.name)
    row = merger.merge_item(item, row, read=read_values, create=create_phase, update=update_phase)
    return row, states


def merge_track(
    merger: ThreeWayMerger, campaign: Campaign, table: schema.TrackTable, by: User | None
) -> None:
    item = MergeItem("track", table.name, table.get_explicit_values("combination"))
    merger.merge_item(
        item,
        merger.find_row(item, campaign.tracks.all(), name=table.name),
        read=partial(get_values, names=["combination"]),
        create=lambda: create_row(Track(campaign=campaign, name=table.name, **item.values)),
        update=lambda track, values: setup.update_track(track=track, values=values, by=by),
    )


def merge_team(
    merger: ThreeWayMerger,
    campaign: Campaign,
    table: schema.TeamTable,
    by: User | None,
    *,
    is_restored: bool,
) -> None:
    item = MergeItem("team", table.name, table.get_explicit_values("approved", "is_baseline"))
    row = merger.find_row(item, campaign.teams.all(), name=table.name)
    same_name_team, name_key = None if row else find_team(campaign, table.name), ""
    if same_name_team and is_restored:  # two stored teams whose names differ only in case
        same_name_team, name_key = None, f"{fold_name(table.name)}\n{table.name}"

    def update_team(team: Team, values: FieldValues) -> None:
        if "approved" in values:
            teams.set_approval(team=team, approved=values["approved"], by=by)
        if "is_baseline" in values:
            team.is_baseline = values["is_baseline"]
            team.save(update_fields=["is_baseline"])

    merger.merge_item(
        item,
        row or same_name_team,
        read=partial(get_values, names=["approved", "is_baseline"]),
        create=lambda: create_row(
            Team(campaign=campaign, name=table.name, name_key=name_key, **item.values)
        ),
        update=update_team,
    )


def describe_test_set(phase_name: str, stored: StoredTestSet) -> MergeItem:
    values = _build_digest_values(stored.source_values["source_sha256"], stored.references.sha256)
    return MergeItem("test set", f"{stored.direction} ({phase_name})", values)


def merge_test_set(
    merger: ThreeWayMerger, item: MergeItem, phase: Phase, stored: StoredTestSet
) -> TestSet | None:
    def update_test_set(test_set: TestSet, values: FieldValues) -> None:
        if "source" in values:
            test_sets.replace_source(test_set=test_set, stored=stored)
        else:
            test_sets.replace_references(test_set=test_set, references=stored.references)

    return merger.merge_item(
        item,
        phase.test_sets.filter(direction=stored.direction).first(),
        read=lambda row: _build_digest_values(
            row.source_sha256, row.get_latest_scoring_version().references_sha256
        ),
        create=partial(test_sets.create_test_set, phase=phase, stored=stored),
        update=update_test_set,
    )


def _build_digest_values(source_sha256: str, references_sha256: str) -> FieldValues:
    """References belong to their source, so a new source counts as changing them too."""
    return {"source": source_sha256, "references": [source_sha256, references_sha256]}


def merge_dataset(
    merger: ThreeWayMerger,
    campaign: Campaign,
    table: schema.DatasetTable,
    parts: DatasetParts,
    by: User | None,
) -> Dataset | None:
    identity = table.get_explicit_values("name", "direction")
    settings = table.get_explicit_values("shares_references") | {"role": table.role}
    values: FieldValues = settings | {"parts": parts}
    digests = [part["sha256"] for part in parts]
    item = MergeItem("dataset", f"{table.name} ({table.direction})", settings | {"files": digests})

    def read_values(dataset: Dataset) -> FieldValues:
        stored_values = get_values(dataset, ["role", "shares_references"])
        return stored_values | {"files": [part["sha256"] for part in dataset.parts]}

    def update_dataset(dataset: Dataset, changed_values: FieldValues) -> None:
        if changed_values.keys() >= {"role", "files"}:
            raise ConflictError(
                f"There is already a {dataset.role} dataset called “{dataset}” for "
                f"{dataset.direction}. Choose another name, or delete that one first."
            )
        if changed_values.pop("files", None):
            changed_values["parts"] = parts
        Dataset.objects.filter(pk=dataset.pk).update(**changed_values)

    Dataset(campaign=campaign, **identity, **values).full_clean()
    return merger.merge_item(
        item,
        campaign.datasets.filter(**identity).first(),
        read=read_values,
        create=partial(create_dataset, campaign=campaign, by=by, **identity, **values),
        update=update_dataset,
    )
