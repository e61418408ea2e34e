"""A board's filters and sort order, which round-trip through the query string."""

from dataclasses import asdict, dataclass
from typing import Literal, Self
from urllib.parse import urlencode

from django.http import Http404, QueryDict

from podium.campaigns.models import TestSet

RunFilter = Literal["primary", "all"]


@dataclass(frozen=True)
class BoardSelection:
    phase: str = ""
    track: str = ""
    runs: RunFilter = "primary"
    domain: str = ""
    reference: str = ""
    sort: str = ""

    @classmethod
    def from_query(cls, query: QueryDict) -> Self:
        values = {
            key: query.get(key, "") for key in ("phase", "track", "domain", "reference", "sort")
        }
        return cls(runs="all" if query.get("runs") == "all" else "primary", **values)

    def require_valid_choices(self, test_set: TestSet, tracks: list[str]) -> None:
        version = test_set.active_scoring_version
        choices_by_field = {
            "track": tracks,
            "domain": test_set.domains,
            "reference": version.reference_views,
            "sort": version.metrics,
        }
        for key, choices in choices_by_field.items():
            if getattr(self, key) not in ("", *choices):
                raise Http404(f"This board has no such {key}.")

    def to_query(self, **changes: str) -> str:
        defaults = asdict(type(self)())
        values = asdict(self) | changes
        return urlencode({key: value for key, value in values.items() if value != defaults[key]})
