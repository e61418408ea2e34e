"""One archive of a whole campaign, which imports elsewhere to the same leaderboards."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import tomli_w

from podium.bundles import schema, source_file, state
from podium.bundles.export_writer import ExportWriter
from podium.bundles.sources import MANIFEST_FILENAME
from podium.bundles.state_export import export_test_set_state
from podium.bundles.validation import get_values
from podium.campaigns import phases
from podium.campaigns.access import Viewer, require_or_404
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.downloads import (
    make_dataset_filename,
    make_reference_filename,
    sanitize_filename,
)
from podium.campaigns.models import Dataset, Phase, TestSet
from podium.campaigns.validators import generate_secret
from podium.common import files
from podium.leaderboards import exports
from podium.leaderboards.board import load_boards
from podium.leaderboards.models import Snapshot
from podium.leaderboards.selection import BoardSelection
from podium.submissions.models import Submission
from podium.submissions.primary import query_primary_ids

type TomlTable = dict[str, Any]


def export_campaign(viewer: Viewer) -> IO[bytes]:
    require_or_404(viewer.is_organizer)
    create_audit_entry(viewer.campaign, viewer.user, "Exported the campaign.")
    campaign, archive_file = viewer.campaign, TemporaryFile()  # noqa: SIM115 (the response closes it)
    datasets, test_sets = list(campaign.datasets.all()), list(viewer.query_test_sets())
    with ZipFile(archive_file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        writer = ExportWriter(archive)
        dataset_tables = [_export_dataset(writer, dataset) for dataset in datasets]
        test_set_tables = [_export_test_set(writer, viewer, test_set) for test_set in test_sets]
        export_state = state.ExportState(
            format=2,
            export_id=generate_secret(),
            phases={
                phase.name: state.PhaseState(**get_values(phase, state.PhaseState.model_fields))
                for phase in campaign.phases.all()
            },
            test_sets={
                table["source"]: export_test_set_state(writer, test_set, table)
                for test_set, table in zip(test_sets, test_set_tables, strict=True)
            },
            download_names={
                path: make_dataset_filename(dataset, index)
                for dataset, table in zip(datasets, dataset_tables, strict=True)
                for index, path in enumerate(table["files"])
            },
        )
        teams = campaign.teams.order_by("pk")
        manifest = _build_table(campaign, "slug", "kind", *schema.CAMPAIGN_SETTINGS) | {
            "state": writer.add_member(state.FILENAME, export_state.model_dump_json().encode()),
            "phases": [_export_phase(phase) for phase in campaign.phases.all()],
            "tracks": [
                _build_table(track, "name", "combination") for track in campaign.tracks.all()
            ],
            "teams": [_build_table(team, "name", "approved", "is_baseline") for team in teams],
            "datasets": dataset_tables,
            "test_sets": test_set_tables,
        }
        archive.writestr(MANIFEST_FILENAME, tomli_w.dumps(manifest))
        members = campaign.memberships.values("team__name", "user__username", "user__email")
        archive.writestr("members.json", files.encode_json(list(members)))
    archive_file.seek(0)
    return archive_file


def _build_table(row: object, *keys: str) -> TomlTable:
    return {key: value for key, value in get_values(row, keys).items() if value not in (None, "")}


def _export_phase(phase: Phase) -> TomlTable:
    table = _build_table(phase, "name", *phases.SETTINGS, "references_released")
    return table | {"published": phase.published or phase.publication_pending}


def _export_dataset(writer: ExportWriter, dataset: Dataset) -> TomlTable:
    paths = [
        writer.add_member(
            f"datasets/{dataset.pk}/{number}/{sanitize_filename(part.name) or 'file'}", part.data
        )
        for number, part in enumerate(dataset.load_files(), 1)
    ]
    table = _build_table(dataset, "name", "direction", "role", "shares_references")
    return table | {"files": paths}


def _export_test_set(writer: ExportWriter, viewer: Viewer, test_set: TestSet) -> TomlTable:
    kind, source = viewer.campaign.kind_instance, test_set.source
    directory = f"{test_set.phase_id}-{sanitize_filename(test_set.phase.name)}/{test_set.direction}"
    [board] = load_boards(viewer, [test_set], BoardSelection(runs="all"))
    writer.add_member(f"{directory}/scores.csv", exports.format_csv(board).encode())
    writer.add_member(f"{directory}/source.txt", kind.write_source(source, "text").data)
    version = (
        test_set.active_scoring_version
        if test_set.phase.published
        else test_set.get_latest_scoring_version()
    )
    references = {
        name: writer.add_member(
            f"{directory}/references/{make_reference_filename(name)}",
            kind.write_output(segments, source).data,
        )
        for name, segments in version.load_references().items()
    }
    source_path = f"{directory}/source{source_file.SUFFIX}"
    return {
        "direction": test_set.direction,
        "phase": test_set.phase.name,
        "source": writer.add_member(source_path, source_file.write_source(source)),
        "references": references,
        "submissions": list(_export_submissions(writer, test_set, directory)),
    }


def _export_submissions(
    writer: ExportWriter, test_set: TestSet, parent_directory: str
) -> Iterator[TomlTable]:
    kind, source = test_set.campaign.kind_instance, test_set.source
    version = test_set.active_scoring_version
    submissions = list(test_set.submissions.select_related("team", "track", "upload"))
    primary_pks = set(query_primary_ids(test_set.submissions.all()))
    results = {result.submission_id: result for result in version.results.defer("statistics")}
    snapshot = Snapshot.objects.filter(test_set=test_set).first()
    published_ids = {entrant["id"] for entrant in snapshot.entrants} if snapshot else set()
    for submission in submissions:
        directory, upload = f"{parent_directory}/submissions/{submission.pk}", submission.upload
        original_path = writer.add_member(
            f"{directory}/original/{sanitize_filename(upload.filename) or 'file'}",
            upload.load_file().data,
        )
        if submission.state not in Submission.SCORABLE and submission.pk not in published_ids:
            continue  # it was on no board, so only its original file is exported
        if result := results.get(submission.pk):
            writer.add_member(
                f"{directory}/cleaned.txt",
                kind.write_output(result.load_cleaned_segments(), source).data,
            )
            provenance = {
                "signatures": version.signatures[""],
                "reference_version": version.reference_version,
                "cleanup": [version.cleanup_version, *result.cleanup_steps],
            }
            scores = {"scores": result.scores} | provenance
            writer.add_member(f"{directory}/scores.json", files.encode_json(scores))
        output = kind.write_output(submission.load_segments(), source)
        writer.submission_paths[submission.pk] = writer.add_member(
            f"{directory}/output.txt", output.data
        )
        yield _build_table(submission, "system", "description", "tokenized", "status", "reason") | {
            "team": submission.team.name,
            "track": submission.track.name,
            "primary": submission.pk in primary_pks and submission.chosen_at is not None,
            "received": submission.received_at,
            "file": writer.submission_paths[submission.pk],
            "original": original_path,
        }
