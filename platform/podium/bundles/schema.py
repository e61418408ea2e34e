"""The schema of `campaign.toml`. docs/campaign-file.md describes each key."""

import tomllib
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.plain import decode_text
from podium.common import clock

MAX_MANIFEST_BYTES = 16 * 2**20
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


def _require_time_zone(value: date | datetime) -> date | datetime:
    if isinstance(value, datetime) and value.tzinfo is None:
        raise ValueError("add a time zone, as in 2027-07-01T12:00:00Z, or give a date alone")
    return value


Opening = Annotated[
    datetime | date, AfterValidator(_require_time_zone), AfterValidator(clock.to_opening_time)
]
Deadline = Annotated[
    datetime | date, AfterValidator(_require_time_zone), AfterValidator(clock.to_deadline)
]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class StrictTable(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    def get_explicit_values(self, *names: str) -> dict[str, Any]:
        """Return only keys that the file sets, so that an import keeps the console's values."""
        return {name: getattr(self, name) for name in names if name in self.model_fields_set}


class NamedTable(StrictTable):
    name: Text


class PhaseTable(NamedTable):
    opens: Opening | None = None
    closes: Deadline | None = None
    submissions_per_direction: int | None = None
    submissions_per_day: int | None = None
    visibility: Text = ""
    published: bool = False
    references_released: bool = False


class TrackTable(NamedTable):
    combination: bool = False


class TeamTable(NamedTable):
    approved: bool = True
    is_baseline: bool = False


class DatasetTable(NamedTable):
    direction: Text
    role: Literal["train", "dev"] = "train"
    files: list[Text] = Field(min_length=1, max_length=4)
    shares_references: bool = False


class SubmissionTable(StrictTable):
    file: Text
    team: Text
    system: Text = ""
    original: Text = ""
    track: Text = ""
    description: Text = ""
    tokenized: bool = False
    primary: bool = False
    status: Text = "active"
    reason: Text = ""
    received: Opening | None = None


class TestSetTable(StrictTable):
    direction: Text
    phase: Text = ""
    source: Text
    references: list[Text] | dict[Text, Text] = []
    documents: Text = ""
    outputs: Text | list[Text] = []
    submissions: list[SubmissionTable] = []
    baselines: list[Text] = []


class CampaignFile(StrictTable):
    slug: Text
    name: Text
    kind: Text = ""
    description: Text = ""
    rules: Text = ""
    access: Text = ""
    metrics: list[Text] = []
    cased: bool = False
    approve_teams: bool = False
    shares_references: bool = False
    state: Text = ""
    phases: list[PhaseTable] = Field(min_length=1, max_length=50)
    tracks: list[TrackTable] = Field([], max_length=50)
    teams: list[TeamTable] = []
    datasets: list[DatasetTable] = []
    test_sets: list[TestSetTable] = Field([], max_length=1000)


def parse_campaign(data: bytes) -> CampaignFile:
    if len(data) > MAX_MANIFEST_BYTES:
        raise InputError("campaign.toml is larger than the limit of 16 MB.")
    try:
        return CampaignFile.model_validate(tomllib.loads(decode_text(File("campaign.toml", data))))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"campaign.toml: {error}") from error
    except RecursionError as error:
        raise InputError("campaign.toml is nested too deeply.") from error
    except ValidationError as error:
        problems = {_format_key(problem["loc"]): problem for problem in reversed(error.errors())}
        messages = [
            f"{key}: {_format_problem(problem)}" for key, problem in reversed(problems.items())
        ]
        raise InputError("campaign.toml: " + "; ".join(messages[:5])) from error


def _format_key(location: tuple[int | str, ...]) -> str:
    """Return a key such as `phases[2].closes`: 1-based, without pydantic's type names."""
    keys = [key for key in location if isinstance(key, int) or not _is_type_name(key)]
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys)[1:]


def _is_type_name(key: str) -> bool:
    return "[" in key or key in ("date", "datetime", "constrained-str")


def _format_problem(error: Any) -> str:
    messages_by_type = {
        "extra_forbidden": "unknown key",
        "missing": "this key is missing",
        "datetime_type": "write a date or time without quotes, as in 2027-07-01",
    }
    return messages_by_type.get(error["type"], error["msg"].removeprefix("Value error, "))
