"""Restoring an export's state into the campaign that the same transaction has just created."""

import re
from collections.abc import Mapping

import numpy as np
from django.utils import timezone
from pydantic import TypeAdapter, ValidationError

from evaluation.baselines.recipe import parse_recipe
from evaluation.errors import InputError
from evaluation.metrics.base import require_known_metrics
from podium.baselines.models import Baseline
from podium.bundles import schema
from podium.bundles.reading import list_reference_paths
from podium.bundles.sources import BundleReader
from podium.bundles.state import (
    BaselineState,
    ExportState,
    ScoringVersionState,
    SnapshotState,
    StandingState,
    digest_inputs,
)
from podium.campaigns.downloads import make_dataset_filename
from podium.campaigns.models import Dataset, Phase, TestSet
from podium.campaigns.test_sets import StoredReferences, store_references
from podium.common import files
from podium.leaderboards.entrants import Entrant, Roster, store_snapshot
from podium.leaderboards.publication import mark_published
from podium.leaderboards.score_table import ScoreTable
from podium.submissions.models import Submission


class StateRestorer:
    def __init__(self, state: ExportState, bundle: BundleReader) -> None:
        """Stores the files that `state` names, so construct it before the transaction."""
        self.state, self.bundle = state, bundle
        paths = []
        for test_set_state in state.test_sets.values():
            paths += [released_file.file for released_file in test_set_state.released_files]
            paths += filter(None, (baseline.dev_output for baseline in test_set_state.baselines))
        self._digests = {path: files.store_bytes(bundle.read_file(path).data) for path in paths}
        self._references = {
            version.references: self._store_references(version.references)
            for test_set_state in state.test_sets.values()
            for version in test_set_state.scoring_versions
            if version.references
        }
        self._download_names: dict[str, str] = {}
        self._submissions: dict[str, Submission] = {}
        self._tables: dict[int, schema.TestSetTable] = {}

    def add_dataset(self, table: schema.DatasetTable, dataset: Dataset) -> None:
        for index, path in enumerate(table.files):
            if exported_name := self.state.download_names.get(path):
                self._download_names[exported_name] = make_dataset_filename(dataset, index)
        if self.state.format == 1:
            # Format 1 sets this on every dataset; the exposure check sets it again where true.
            Dataset.objects.filter(pk=dataset.pk).update(shares_references=False)

    def restore_test_set(
        self, table: schema.TestSetTable, test_set: TestSet, submissions: Mapping[str, Submission]
    ) -> None:
        self._submissions |= submissions
        if state := self.state.test_sets.get(table.source):
            self._tables[test_set.pk] = table
            self._restore_scoring_versions(test_set, state.scoring_versions)
            for baseline in state.baselines:
                if baseline.submission in submissions:
                    self._restore_baseline(test_set, baseline)

    def restore_phase(self, table: schema.PhaseTable, phase: Phase) -> None:
        """A release that has happened needs no permission; the exposure check still follows."""
        if (state := self.state.phases.get(table.name)) is None:
            return
        phase.references_released = state.references_released and table.references_released
        phase.combination_closes = state.combination_closes
        phase.was_published = state.was_published
        phase.save(update_fields=["references_released", "combination_closes", "was_published"])
        test_sets, snapshots = list(phase.test_sets.all()), {}
        for test_set in test_sets:
            if test_set.pk not in self._tables:
                continue
            test_set_state = self.state.test_sets[self._tables[test_set.pk].source]
            for file in test_set_state.released_files:
                if (submission := self._submissions.get(file.submission)) or not file.submission:
                    values = {"sha256": self._digests[file.file], "submission": submission}
                    test_set.released_files.update_or_create(path=file.path, defaults=values)
            if test_set_state.snapshot:
                snapshots[test_set] = (test_set_state.snapshot, test_set_state.scoring_versions[-1])
        if table.published and len(snapshots) == len(test_sets):
            for test_set, (snapshot, version) in snapshots.items():
                self._restore_snapshot(test_set, snapshot, version)
            mark_published(phase)

    def _store_references(self, path: str) -> StoredReferences:
        try:
            references = TypeAdapter(dict[str, list[str]]).validate_json(
                self.bundle.read_file(path).data
            )
        except ValidationError as error:
            raise InputError(f"{path} is not a reference version that Podium exported.") from error
        return store_references(references, {})

    def _restore_scoring_versions(
        self, test_set: TestSet, states: list[ScoringVersionState]
    ) -> None:
        initial_version, kind = test_set.active_scoring_version, test_set.campaign.kind_instance
        require_known_metrics((name for state in states for name in state.metrics), kind.metrics)
        kind.require(test_set.lang, states[-1].metrics)
        current_references = StoredReferences(
            initial_version.references_sha256, initial_version.reference_names
        )
        for state in states:
            is_newest = state is states[-1]
            references = (
                current_references
                if is_newest
                else self._references.get(state.references, current_references)
            )
            test_set.scoring_version = test_set.scoring_versions.create(
                reference_version=state.reference_version,
                references_sha256=references.sha256,
                reference_names=references.names,
                metrics=state.metrics,
                cased=state.cased,
                cleanup_version=kind.cleanup_version if is_newest else state.cleanup_version,
                created_at=state.created_at or timezone.now(),
            )
        test_set.save(update_fields=["scoring_version"])
        initial_version.delete()

    def _restore_baseline(self, test_set: TestSet, state: BaselineState) -> None:
        parse_recipe(state.recipe)
        download_names = self._download_names  # filenames contain dataset ids, which changed
        test_set.baselines.update_or_create(
            submission=self._submissions[state.submission],
            defaults={
                **state.model_dump(include={"system", "recipe", "log", "warning"}),
                "state": Baseline.State.DONE,
                "progress": 100,
                "dev_output_sha256": self._digests.get(state.dev_output, ""),
                "commands": [
                    re.sub(
                        r"(?<=data/)[^ ']+",
                        lambda match: download_names.get(match[0], match[0]),
                        line,
                    )
                    for line in state.commands
                ],
            },
        )

    def _restore_snapshot(
        self, test_set: TestSet, snapshot: SnapshotState, version_state: ScoringVersionState
    ) -> None:
        """Copy the published scores, because this release may compute different ones."""
        table = self._tables[test_set.pk]
        paths = [
            table.source,
            *list_reference_paths(table),
            *(submission.file for submission in table.submissions),
        ]
        digests = (files.compute_digest(self.bundle.read_file(path).data) for path in paths)
        listed_paths = {entrant.submission for entrant in snapshot.entrants}
        if digest_inputs(digests) != snapshot.inputs_sha256 or not listed_paths <= set(paths):
            raise InputError(
                f"The published board of {test_set} was computed from other files than these. "
                "Set published = false to score them anew."
            )
        entrants = [
            Entrant(
                id=submission.pk,
                team_id=submission.team_id,
                received_at=submission.received_at,
                **entrant.model_dump(exclude={"submission"}),
            )
            for entrant in snapshot.entrants
            for submission in [self._submissions[entrant.submission]]
        ]
        store_snapshot(test_set, Roster(snapshot.tracks, entrants))
        version = test_set.active_scoring_version
        version.signatures = version_state.signatures
        version.cleanup_version = version_state.cleanup_version
        version.save(update_fields=["signatures", "cleanup_version"])
        for standing in snapshot.standings:
            table_bytes = _build_table(standing, entrants, len(version.metrics)).to_bytes()
            version.standings.update_or_create(
                reference=standing.reference,
                domain=standing.domain,
                defaults={"table": table_bytes},
            )


def _build_table(standing: StandingState, entrants: list[Entrant], metric_count: int) -> ScoreTable:
    entrant_count = len(entrants)
    try:
        return ScoreTable(
            np.array([entrant.id for entrant in entrants], np.int64),
            np.array(standing.estimates, float).reshape(entrant_count, metric_count, 3),
            np.frombuffer(standing.significance_bits, np.uint8).reshape(
                metric_count, entrant_count, (entrant_count + 7) // 8
            ),
        )
    except ValueError as error:
        raise InputError("A published board in the export is damaged.") from error
