"""Splits segments into tagged text runs: differences between two outputs, and TER's edits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import regex
from rapidfuzz.distance import LCSseq

from evaluation.metrics.ter import align

_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_TOKEN_PATTERN = regex.compile(rf"(?:[^\W{_UNSPACED_SCRIPTS}]+|\X)\s*")

type TextRun = tuple[str, str]  # tag ("" for untagged text), text


@dataclass(frozen=True)
class EditScript:
    runs: list[TextRun]  # tagged "delete", "insert" or "shift"
    edit_count: int  # shifts included
    shift_count: int
    reference_index: int  # of the closest reference


def tag_differences(texts: Sequence[str], *, is_cased: bool) -> list[list[TextRun]]:
    """Split two `texts` into runs, with the tag "differs" on words that the other text lacks."""
    tokens = [_TOKEN_PATTERN.findall(text) for text in texts]
    keys = [[(token if is_cased else token.lower()).rstrip() for token in side] for side in tokens]
    runs: list[list[TextRun]] = [[], []]
    for opcode, *bounds in LCSseq.opcodes(*keys).as_list():
        for side, (start, end) in enumerate((bounds[:2], bounds[2:])):
            if start < end:
                text = "".join(tokens[side][start:end])
                runs[side].append(("" if opcode == "equal" else "differs", text))
    return [_merge_runs(_untag_trailing_spaces(_merge_runs(side, "")), "") for side in runs]


def compute_edit_script(output: list[str], references: dict[int, list[str]]) -> EditScript:
    """Return TER's edits from `output` to the closest of `references`, which are keyed by index."""
    alignments = {index: align(output, words) for index, words in references.items()}
    reference_index = min(alignments, key=lambda index: alignments[index].edits)
    alignment, reference = alignments[reference_index], references[reference_index]
    permutation = [edit.output for edit in alignment.trace if edit.output is not None]
    reorderings = LCSseq.editops(permutation, sorted(permutation)) if alignment.shifts else ()
    shifted_indices = {permutation[step.src_pos] for step in reorderings if step.tag == "delete"}
    runs: list[TextRun] = []
    for is_match, edits in groupby(alignment.trace, lambda edit: edit.operation == "match"):
        output_indices, reference_indices = zip(
            *((edit.output, edit.reference) for edit in edits), strict=True
        )
        if is_match:
            runs += [("shift" if i in shifted_indices else "", output[i]) for i in output_indices]
        else:
            runs += [("delete", output[i]) for i in output_indices if i is not None]
            runs += [("insert", reference[i]) for i in reference_indices if i is not None]
    return EditScript(_merge_runs(runs, " "), alignment.edits, alignment.shifts, reference_index)


def _untag_trailing_spaces(runs: Iterable[TextRun]) -> list[TextRun]:
    split_runs = []
    for tag, text in runs:
        stripped_text = text.rstrip()
        split_runs += [(tag, stripped_text), ("", text[len(stripped_text) :])]
    return [(tag, text) for tag, text in split_runs if text]


def _merge_runs(runs: Iterable[TextRun], separator: str) -> list[TextRun]:
    groups = groupby(runs, lambda run: run[0])
    return [(tag, separator.join(text for _, text in group)) for tag, group in groups]
