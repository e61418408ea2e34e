"""A three-way merge of the campaign file, its last import, and the site.

A value is applied only if the file changed it since its last import. If the site changed it too,
that is a conflict. `ImportRecord.entries` stores the keys and values below, so a change to either
needs a data migration.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from django.db.models import Model, QuerySet

from evaluation.text.plurals import format_count
from podium.common.errors import ConflictError

type FieldValues = dict[str, Any]
_FIELDS_WITHOUT_DIFF = {"source", "references", "files", "description", "rules"}
_MAX_LISTED_CONFLICTS = 10


@dataclass(frozen=True)
class MergeItem:
    """One table of the campaign file."""

    noun: str
    name: str
    values: FieldValues  # only those that the file sets
    identity: tuple[object, ...] = ()  # needed where `name` is not unique

    @property
    def key(self) -> str:
        return "\t".join(map(str, (self.noun, *(self.identity or [self.name]))))

    def __str__(self) -> str:
        return f"{self.noun} {self.name}".strip()


@dataclass
class ThreeWayMerger:
    entries: dict[str, Any]
    overwrite: bool = False  # resolve conflicts in favour of the file
    changes: list[str] = field(default_factory=list)
    change_counts: Counter[str] = field(default_factory=Counter)
    conflicts: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = [format_count(count, noun) for noun, count in self.change_counts.items()]
        return f"Added or changed {', '.join(parts)}." if parts else "Nothing changed."

    def add_change(self, noun: str, text: str) -> None:
        self.change_counts[noun] += 1
        self.changes.append(text)

    def get_recorded_id(self, item: MergeItem) -> int | None:
        return self.entries.get(item.key, {}).get("id")

    def find_row[M: Model](self, item: MergeItem, rows: QuerySet[M], **lookup: object) -> M | None:
        """Find the row by its recorded id first, since the console may have renamed it."""
        return rows.filter(pk=self.get_recorded_id(item)).first() or rows.filter(**lookup).first()

    def merge_item[M: Model](
        self,
        item: MergeItem,
        row: M | None,
        *,
        read: Callable[[M], FieldValues],
        create: Callable[[], M],
        update: Callable[[M, FieldValues], object],
    ) -> M | None:
        """Create or update the row of `item`. Return None if it stays deleted."""
        entry = self.entries.get(item.key)
        base, incoming = entry["values"] if entry else {}, _serialize_values(item.values)
        edited_names = [
            name for name in incoming if name not in base or base[name] != incoming[name]
        ]
        if row is None:
            if entry and not (
                edited_names and self._resolve_conflict(f"{item} was deleted on the site")
            ):
                return None
            row = create()
            base = _serialize_values(read(row))
            self.add_change(item.noun, f"Add {item}")
        elif edited_names:
            applied = self._select_changes(item, edited_names, base, _serialize_values(read(row)))
            if applied:
                update(row, {name: item.values[name] for name in applied})
                self.add_change(item.noun, f"Change {item}: {'; '.join(applied.values())}")
        self.entries[item.key] = {"id": row.pk, "values": base | incoming}
        return row

    def raise_conflicts(self) -> None:
        if self.conflicts:
            details = "; ".join(self.conflicts[:_MAX_LISTED_CONFLICTS])
            raise ConflictError(
                f"The file has {format_count(len(self.conflicts), 'conflict')} with changes made "
                f"on the site: {details}. "
                "Make the file agree with the site, or import it with overwrite."
            )

    def _select_changes(
        self, item: MergeItem, edited_names: list[str], base: FieldValues, current: FieldValues
    ) -> dict[str, str]:
        """Return a description of each value to apply, by name."""
        incoming, applied = _serialize_values(item.values), {}
        for name in (name for name in edited_names if current[name] != incoming[name]):
            old_text, new_text = (
                "not set" if value is None else f"“{value}”"
                for value in (current[name], incoming[name])
            )
            has_diff = name not in _FIELDS_WITHOUT_DIFF
            detail = f"{name} is {old_text} on the site and {new_text} in the file"
            if (name in base and base[name] == current[name]) or self._resolve_conflict(
                f"{item}: {detail if has_diff else f'{name} changed on both sides'}"
            ):
                applied[name] = f"{name} from {old_text} to {new_text}" if has_diff else name
        return applied

    def _resolve_conflict(self, conflict: str) -> bool:
        """Return whether to apply the file's value; otherwise record `conflict`."""
        if not self.overwrite:
            self.conflicts.append(conflict)
        return self.overwrite


def _serialize_values(values: FieldValues) -> FieldValues:
    return {
        name: value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value
        for name, value in values.items()
    }
