"""Writing a test set's history and published board into an export."""

import posixpath
from typing import Any

from django.conf import settings

from podium.bundles import state
from podium.bundles.export_writer import ExportWriter
from podium.bundles.validation import get_values
from podium.campaigns.models import ScoringVersion, TestSet
from podium.common import files
from podium.leaderboards.entrants import load_rosters
from podium.leaderboards.score_table import ScoreTable


def export_test_set_state(
    writer: ExportWriter, test_set: TestSet, table: dict[str, Any]
) -> state.TestSetState:
    """`table` is the test set's table in `campaign.toml`, whose files are already written."""
    directory, submission_paths = posixpath.dirname(table["source"]), writer.submission_paths
    versions = test_set.scoring_versions.order_by("pk")
    if test_set.phase.published:
        versions = versions.filter(pk__lte=test_set.active_scoring_version.pk)

    def add_stored_file(path: str, digest: str) -> str:
        return writer.add_member(f"{directory}/{path}", files.load_bytes(digest)) if digest else ""

    def export_scoring_version(version: ScoringVersion) -> state.ScoringVersionState:
        path = f"references/versions/{version.reference_version}.json"
        return state.ScoringVersionState(
            **get_values(version, state.ScoringVersionState.model_fields.keys() - {"references"}),
            references=add_stored_file(path, version.references_sha256),
        )

    return state.TestSetState(
        scoring_versions=[export_scoring_version(version) for version in versions],
        baselines=[
            state.BaselineState(
                **get_values(baseline, ("system", "recipe", "log", "warning")),
                submission=submission_paths[baseline.submission_id],
                commands=[] if baseline.system in settings.COMMAND_BASELINES else baseline.commands,
                dev_output=add_stored_file(
                    f"baselines/{baseline.pk}/dev.txt", baseline.dev_output_sha256
                ),
            )
            for baseline in test_set.baselines.all()
            if baseline.submission_id in submission_paths
        ],
        released_files=[
            state.ReleasedFileState(
                path=file.path,
                file=add_stored_file(f"released/{file.path}", file.sha256),
                submission=submission_paths[file.submission_id] if file.submission_id else "",
            )
            for file in test_set.released_files.order_by("path")
            if file.submission_id is None or file.submission_id in submission_paths
        ],
        snapshot=_export_snapshot(writer, test_set, table) if test_set.phase.published else None,
    )


def _export_snapshot(
    writer: ExportWriter, test_set: TestSet, table: dict[str, Any]
) -> state.SnapshotState:
    roster = load_rosters(test_set.campaign, [test_set], "all")[test_set.pk]
    standings = test_set.active_scoring_version.standings.order_by("reference", "domain")
    score_tables = {standing: ScoreTable.from_bytes(standing.table) for standing in standings}
    scored_ids = {pk for score_table in score_tables.values() for pk in score_table.ids.tolist()}
    entrants = [entrant for entrant in roster.entrants if entrant.id in scored_ids]
    input_paths = [table["source"], *table["references"].values()]
    input_paths += [submission["file"] for submission in table["submissions"]]
    return state.SnapshotState(
        inputs_sha256=state.digest_inputs(writer.digests[path] for path in input_paths),
        tracks=roster.tracks,
        entrants=[
            state.EntrantState(
                **get_values(entrant, state.EntrantState.model_fields.keys() - {"submission"}),
                submission=writer.submission_paths[entrant.id],
            )
            for entrant in entrants
        ],
        standings=[
            state.StandingState(
                reference=standing.reference,
                domain=standing.domain,
                estimates=entrant_table.figures.tolist(),
                significance_bits=entrant_table.bits.tobytes(),
            )
            for standing, score_table in score_tables.items()
            for entrant_table in [
                score_table.select_submissions([entrant.id for entrant in entrants])
            ]
        ],
    )
