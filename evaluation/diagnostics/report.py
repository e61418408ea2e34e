"""The comparison of two systems as HTML fragments for a page.

They contain no script and no inline style, and need `static/report.css`.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evaluation.diagnostics import groups, words
from evaluation.diagnostics.differences import compute_edit_script, tag_differences
from evaluation.diagnostics.entity_recall import compute_entity_recall
from evaluation.diagnostics.pair import SystemPair
from evaluation.metrics.declaration import TER_TOKENIZER

type SegmentOrder = Literal["gain", "loss", "position"]

_ENVIRONMENT = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_summary(pair: SystemPair) -> Markup:
    return render_template(
        "summary.html",
        pair=pair,
        domains=groups.compare_overall(pair) + groups.compare_by_domain(pair),
        documents=groups.compare_by_document(pair),
        lengths=groups.compare_by_length(pair),
        frequencies=words.compute_accuracy_by_frequency(pair),
        ngrams=words.find_salient_ngrams(pair),
        entities=compute_entity_recall(pair),
    )


def select_segments(
    pair: SystemPair, *, order: SegmentOrder = "gain", search: str = ""
) -> list[int]:
    """Return the indices of segments whose texts or document name contain `search`, in any case."""
    sign = {"gain": -1, "loss": 1, "position": 0}[order]
    indices = np.argsort(
        sign * pair.metric.compute_gain(*pair.segment_scores), kind="stable"
    ).tolist()
    if not (query := _normalize_for_search(search)):
        return indices
    streams = (pair.source.documents, pair.source.segments, *pair.references, *pair.outputs)
    return [
        i for i in indices if any(query in _normalize_for_search(stream[i]) for stream in streams)
    ]


def render_segments(pair: SystemPair, indices: Sequence[int]) -> Markup:
    return render_template(
        "segments.html",
        pair=pair,
        segments=_build_segment_contexts(pair, indices),
        source_direction=_detect_text_direction(pair.source.segments),
        direction=_detect_text_direction(pair.references[0]),
    )


def render_template(name: str, **context: object) -> Markup:
    return Markup(_ENVIRONMENT.get_template(name).render(context))


def _build_segment_contexts(pair: SystemPair, indices: Sequence[int]) -> Iterator[dict[str, Any]]:
    view, gains = pair.build_view(TER_TOKENIZER), pair.metric.compute_gain(*pair.segment_scores)
    output_words = [view.tokenize_to_words([output[i] for i in indices]) for output in pair.outputs]
    reference_words = [
        view.tokenize_to_words(view.pretokenize_references([reference[i] for i in indices]))
        for reference in pair.references
    ]
    for row, index in enumerate(indices):
        present_indices = [k for k, stream in enumerate(pair.references) if stream[index].strip()]
        words_by_reference = {k: reference_words[k][row] for k in present_indices or [0]}
        runs = tag_differences([output[index] for output in pair.outputs], is_cased=view.is_cased)
        yield {
            "index": index,
            "gain": float(gains[index]),
            "references": [(k, pair.references[k][index]) for k in present_indices],
            "outputs": [
                {
                    "name": pair.names[side],
                    "score": pair.segment_scores[side][index],
                    "runs": runs[side],
                    "edit_script": compute_edit_script(output_words[side][row], words_by_reference),
                }
                for side in (0, 1)
            ],
        }


def _detect_text_direction(segments: Sequence[str]) -> str:
    """Use the majority of letters. A browser uses the first, which fails after a leading @name."""
    sample = "".join(text[:200] for text in segments[:: len(segments) // 50 + 1])
    class_counts = Counter(map(unicodedata.bidirectional, sample))
    rtl_count, ltr_count = class_counts["R"] + class_counts["AL"], class_counts["L"]
    return "rtl" if rtl_count > ltr_count else "ltr" if ltr_count else "auto"


def _normalize_for_search(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).lower().split())
