"""An export's state file: the history and results that `campaign.toml` cannot express."""

import csv
import posixpath
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from evaluation.errors import InputError
from evaluation.formats.plain import read_lines
from podium.bundles import schema, source_file
from podium.bundles.schema import Text
from podium.bundles.sources import BundleReader
from podium.common import files

FILENAME = "state.podium.json"
# Teams run these lines, so an edited export must not be able to put other commands there.
_ARGUMENT_PATTERN = r"(?:[\w+=-][\w+=.-]*(?:/[\w+=-][\w+=.-]*)*)"
_COMMAND_PATTERN = (
    r"^(?:rm test/[\w+.-]+"
    rf"|podium (?:baseline|combine)(?: (?:{_ARGUMENT_PATTERN}|'{_ARGUMENT_PATTERN}'|[<>]))+)$"
)


class StateModel(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        ser_json_bytes="base64",
        val_json_bytes="base64",
        ser_json_inf_nan="constants",
    )


class ScoringVersionState(StateModel):
    reference_version: int = Field(ge=1, lt=2**31)
    references: Text = ""  # a JSON file; the newest version is the one in `campaign.toml`
    metrics: list[Text] = Field(min_length=1)
    cased: bool
    cleanup_version: Text = Field("", max_length=40)
    signatures: dict[Text, dict[Text, Text]] = {}
    created_at: AwareDatetime | None = None


class BaselineState(StateModel):
    submission: Text  # here and below, the `file` of a submission in `campaign.toml`
    system: Text = Field(max_length=80)
    recipe: Text
    log: Text
    warning: Text
    commands: list[Annotated[str, Field(pattern=_COMMAND_PATTERN)]]
    dev_output: Text = ""


class ReleasedFileState(StateModel):
    path: str = Field(pattern=r"^(?:(?:test|dev)/S[0-9]{1,9}-[0-9]{1,9}|dev\.ref)\.txt$")
    file: Text
    submission: Text = ""


class EntrantState(StateModel):
    submission: Text
    team: Text
    baseline: bool
    system: Text
    track: Text
    combination: bool
    primary: bool
    status: Literal["active", "disqualified"]
    reason: Text


class StandingState(StateModel):
    reference: Text = Field(max_length=100)
    domain: Text
    estimates: list[list[tuple[float, float, float]]]  # `ScoreTable.figures`, by entrant
    significance_bits: bytes  # `ScoreTable.bits`


class SnapshotState(StateModel):
    inputs_sha256: str
    tracks: dict[Text, bool]
    entrants: list[EntrantState]
    standings: list[StandingState]


class TestSetState(StateModel):
    scoring_versions: list[ScoringVersionState] = Field(min_length=1)
    baselines: list[BaselineState] = []
    released_files: list[ReleasedFileState] = []
    snapshot: SnapshotState | None = None


class PhaseState(StateModel):
    references_released: bool
    was_published: bool = False
    combination_closes: AwareDatetime | None = None


class ExportState(StateModel):
    format: Literal[1, 2]
    export_id: Text = Field(min_length=1, max_length=64)
    phases: dict[str, PhaseState]  # by name
    test_sets: dict[str, TestSetState]  # by the path of the source
    download_names: dict[str, Text] = {}  # by the path of a dataset's file, as commands name it


def read_state(spec: schema.CampaignFile, bundle: BundleReader) -> ExportState | None:
    """Return None if the bundle is not an export."""
    try:
        if spec.state:
            return ExportState.model_validate_json(bundle.read_file(spec.state).data)
        is_exported_source = [table.source.endswith(source_file.SUFFIX) for table in spec.test_sets]
        is_format_1 = (
            is_exported_source
            and all(is_exported_source)
            and not spec.get_explicit_values("shares_references")
        )
        return _read_format_1(spec, bundle) if is_format_1 else None
    except ValidationError as error:
        location = ".".join(map(str, error.errors()[0]["loc"]))[:200]
        raise InputError(
            f"The export is damaged, or from a newer Podium: {location or 'its JSON'} is invalid."
        ) from error


def digest_inputs(file_digests: Iterable[str]) -> str:
    """Identify the source, references and outputs that a published board was computed from."""
    return files.compute_digest(files.encode_json(sorted(file_digests)))


def _read_format_1(spec: schema.CampaignFile, bundle: BundleReader) -> ExportState:
    """Format 1 has no state file, but each `scores.csv` names its board's metrics and case."""
    test_sets = {}
    for table in spec.test_sets:
        for path in bundle.match_paths(
            posixpath.join(posixpath.dirname(table.source), "scores.csv")
        ):
            row = next(csv.DictReader(read_lines(bundle.read_file(path))), {})
            signatures = {
                column.removesuffix("_signature"): value or ""
                for column, value in row.items()
                if column and column.endswith("_signature")
            }
            if signatures:
                version_values = {
                    "reference_version": row.get("reference_version"),
                    "metrics": list(signatures),
                    "cased": not any("case:lc" in signature for signature in signatures.values()),
                }
                test_sets[table.source] = TestSetState.model_validate(
                    {"scoring_versions": [version_values]}
                )
    phases = {
        phase.name: PhaseState(references_released=phase.references_released)
        for phase in spec.phases
    }
    export_id = files.compute_digest(bundle.manifest)
    return ExportState(format=1, export_id=export_id, phases=phases, test_sets=test_sets)
