"""The data types that readers produce and scorers consume, for every kind of campaign."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self


@dataclass(frozen=True)
class File:
    """A file's unmodified bytes, and the name to use in messages."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Source:
    """The participant-visible part of a test set. Each list has one item per segment.

    Sites store these fields as JSON, so a change to them needs a data migration.
    """

    direction: str
    segments: list[str]
    documents: list[str]  # "" where the test set has no documents
    ids: list[str]  # unique within a document
    domains: list[str]  # "" where unknown
    scored: list[bool]  # False for test suites, which are translated but not scored
    set_id: str = ""

    def filter_scored[Item](self, items: Iterable[Item]) -> list[Item]:
        """Return the scored segments' elements of `items`, which has one element per segment."""
        return list(compress(items, self.scored))

    def select_segments(self, indices: Sequence[int]) -> Self:
        columns = {name: value for name, value in vars(self).items() if isinstance(value, list)}
        selected: dict = {
            name: [column[index] for index in indices] for name, column in columns.items()
        }
        return replace(self, **selected)

    def select_scored(self) -> Self:
        return self.select_segments(self.filter_scored(range(len(self.segments))))


@dataclass(frozen=True)
class Corpus:
    """A test set. References and outputs are keyed by name and aligned with the source."""

    source: Source
    references: dict[str, list[str]]
    outputs: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Output:
    """The segments of an upload that match one source, in source order."""

    direction: str
    segments: list[str]
    origin: str  # file name and format, such as "run1.txt in all.zip, plain text"


@dataclass(frozen=True)
class Note:
    """A warning about a probable error in an output, which the team must confirm."""

    code: str
    message: str


@dataclass(frozen=True)
class CleanupResult:
    """Segments after clean-up, and a description of each step that changed them."""

    segments: list[str]
    steps: list[str]
