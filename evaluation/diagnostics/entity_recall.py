"""The recall of the source's URLs, hashtags, mentions and numbers in each translation."""

import re
from collections import Counter
from collections.abc import Sequence

from evaluation.diagnostics.groups import ComparisonRow
from evaluation.diagnostics.pair import SystemPair
from evaluation.text.entities import find_entities

_LABELS = {"url": "URLs", "hashtag": "Hashtags", "mention": "Mentions", "number": "Numbers"}
_ENTITY_PREFILTER = re.compile(r"[\d@#]|://|www\.", re.IGNORECASE)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")


def compute_entity_recall(pair: SystemPair) -> list[ComparisonRow]:
    """Return each system's recall in percent, for each entity type that occurs in the source."""
    source_counts: Counter[str] = Counter()
    match_counts: Sequence[Counter[str]] = (Counter(), Counter())
    for source, *outputs in zip(pair.source.segments, *pair.outputs, strict=True):
        if entities := _count_entities(source):
            source_counts.update(entity_type for entity_type, _ in entities.elements())
            for counter, output in zip(match_counts, outputs, strict=True):
                counter.update(
                    entity_type
                    for entity_type, _ in (entities & _count_entities(output)).elements()
                )
    rows = []
    for entity_type, label in _LABELS.items():
        if source_counts[entity_type]:
            first, second = (
                100 * counter[entity_type] / source_counts[entity_type] for counter in match_counts
            )
            rows.append(
                ComparisonRow(label, source_counts[entity_type], first, second, second - first)
            )
    return rows


def _count_entities(text: str) -> Counter[tuple[str, str]]:
    """Numbers are keyed by their digits, so 1,000.5 equals 1 000,5, in any script."""
    # The full pattern is slow, and few words can match it.
    words = (
        filter(_ENTITY_PREFILTER.search, _SPACED_THOUSANDS.sub("", text).split())
        if _ENTITY_PREFILTER.search(text)
        else ()
    )
    return Counter(
        (
            entity_type,
            "".join(str(int(character)) for character in entity if character.isdecimal())
            if entity_type == "number"
            else entity,
        )
        for entity_type, entity in find_entities(" ".join(words))
    )
