"""Gives imported campaigns a merge base: their present values, unless the audit log has an edit."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from django.db import migrations

CAMPAIGN_SETTINGS = (
    "name",
    "description",
    "rules",
    "access",
    "metrics",
    "cased",
    "approve_teams",
    "shares_references",
)
PHASE_SETTINGS = (
    "opens",
    "closes",
    "submissions_per_direction",
    "submissions_per_day",
    "visibility",
)
Entry = tuple[tuple[object, ...], Any, dict[str, Any]]  # key, row and values


def create_import_records(apps: Any, schema_editor: Any) -> None:
    imported = apps.get_model("campaigns", "Campaign").objects.filter(
        audit__text__startswith="Added or changed"
    )
    for campaign in imported.distinct():
        audit = "\n" + "\n".join(campaign.audit.values_list("text", flat=True))
        entries = {
            "\t".join(map(str, key)): {
                "id": row.pk,
                "values": {
                    name: value.astimezone(UTC).isoformat()
                    if isinstance(value, datetime)
                    else value
                    for name, value in values.items()
                },
            }
            for key, row, values in list_entries(campaign, audit)
        }
        campaign.import_records.create(entries=entries)


def get_values(row: Any, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def list_entries(campaign: Any, audit: str) -> Iterator[Entry]:
    if "\nEdited the campaign in" not in audit:
        if "\nSet " not in audit.replace("\nSet to ", ""):
            yield ("campaign", ""), campaign, get_values(campaign, *CAMPAIGN_SETTINGS)
        for phase in campaign.phases.all():
            values = {} if f"\nPhase {phase.name}:" in audit else get_values(phase, *PHASE_SETTINGS)
            for name, text in (("published", "results"), ("references_released", "references")):
                if f" the {text} of {phase.name}." not in audit:
                    values[name] = getattr(phase, name)
            yield ("phase", phase.name), phase, values
    for track in campaign.tracks.all():
        yield ("track", track.name), track, get_values(track, "combination")
    for team in campaign.teams.all():
        if not any(
            f"\n{verb} the team {team.name}." in audit for verb in ("Approved", "Suspended")
        ):
            yield ("team", team.name), team, get_values(team, "approved", "is_baseline")
    for dataset in campaign.datasets.all():
        if f"\nAdded the dataset {dataset.name}." not in audit:
            values = get_values(dataset, "role", "shares_references")
            values["files"] = [part["sha256"] for part in dataset.parts]
            yield ("dataset", f"{dataset.name} ({dataset.direction})"), dataset, values
    for phase in campaign.phases.all():
        for test_set in phase.test_sets.all():
            yield from list_test_set_entries(
                test_set, f"{test_set.direction} ({phase.name})", audit
            )


def list_test_set_entries(test_set: Any, name: str, audit: str) -> Iterator[Entry]:
    # After an edit in the console, the file most likely still has the first version.
    is_edited = f" of {name}." in audit or f"a reference to {name}." in audit
    version = test_set.editions.order_by("pk" if is_edited else "-pk").first()
    source = test_set.source_sha256
    yield (
        ("test set", name),
        test_set,
        {"source": source, "references": [source, version.references_sha256]},
    )
    occurrences: Counter[tuple[str, ...]] = Counter()
    imported = test_set.submissions.filter(upload__user=None).select_related("team", "track")
    for submission in imported.order_by("pk"):
        identity = (submission.team.name, submission.system, submission.segments_sha256)
        occurrences[identity] += 1
        values = get_values(submission, "tokenized") | {
            "track": submission.track.name,
            "received": submission.received_at,
        }
        if f"(#{submission.pk})." not in audit:
            values |= get_values(submission, "description", "status", "reason")
            values["primary"] = submission.chosen_at is not None
        yield ("output", name, *identity, occurrences[identity]), submission, values


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0003_team_name_keys"), ("submissions", "0001_initial")]
    operations = [migrations.RunPython(create_import_records)]
