"""Decoding of translation options into n-best lists."""

from dataclasses import dataclass

import numpy as np
import scipy  # imports submodules lazily; only tuning needs them

from evaluation.arrays import Floats, Integers
from evaluation.baselines.language_model import Nodes
from evaluation.baselines.language_model.automaton import score_spans
from evaluation.baselines.phrase import features
from evaluation.baselines.phrase.nbest import extract_best_paths, make_nbest_workspace
from evaluation.baselines.phrase.options import TranslationOptions, expand_spans
from evaluation.baselines.phrase.search import (
    MAX_DISTORTION,
    MAX_SENTENCE_LENGTH,
    OPTION,
    BeamSettings,
    Records,
    ScoringModel,
    build_lattice,
    make_workspace,
)
from evaluation.baselines.phrase.table import select_top_per_group
from evaluation.tokens import Tokens

OPTIONS_PER_SPAN = 25


@dataclass(frozen=True)
class Derivations:
    """Translations, by sentence and then best first. Each has one step per phrase."""

    options: TranslationOptions
    sentences: Integers
    steps: Records
    starts: Integers  # the index of each translation's first step

    def get_words(self) -> list[list[str]]:
        positions = self._get_target_positions()
        words = np.array(self.options.words, object)[self.options.outputs[positions.ids]].tolist()
        return [words[start:end] for start, end in positions.spans.tolist()]

    def compute_scores(self) -> Floats:
        return np.add.reduceat(self.steps["step_score"], self.starts, dtype=np.float64)

    def compute_features(self, models: tuple[Nodes, ...]) -> Floats:
        options = self.options
        option_indices = self.steps["option"]
        orientations = self.steps["orientation"]
        derivation_count, orientation_count = len(self.starts), len(features.ORIENTATIONS)
        boundaries = np.append(self.starts, len(option_indices))
        rows = np.repeat(np.arange(derivation_count), np.diff(boundaries))
        option_counts = scipy.sparse.csr_array(
            (np.ones(len(option_indices), np.float32), option_indices, boundaries),
            (derivation_count, len(options.spans)),
        )
        result = np.zeros((derivation_count, len(features.FEATURE_NAMES)))
        result[:, features.PAIR_COLUMNS] = option_counts @ options.features

        positions = self._get_target_positions()
        result[:, features.LANGUAGE_MODEL_COLUMNS] = np.column_stack(
            [
                score_spans(nodes, ids[positions.ids], positions.spans)
                for nodes, ids in zip(models, options.streams, strict=True)
            ]
        )
        next_orientations = np.roll(orientations, -1)
        next_orientations[boundaries[1:] - 1] = features.MONOTONE
        for columns in (orientations, orientation_count + next_orientations):
            sums = np.bincount(
                rows * 2 * orientation_count + columns,
                options.reordering[option_indices, columns],
                derivation_count * 2 * orientation_count,
            )
            result[:, features.REORDERING_COLUMNS] += sums.reshape(
                derivation_count, 2 * orientation_count
            )
        result[:, features.DISTORTION_COLUMN] = np.bincount(
            rows, self.steps["jump"], derivation_count
        )
        return result

    def _get_target_positions(self) -> Tokens:
        spans = self.options.spans[self.steps["option"]]
        lengths = np.add.reduceat(spans[:, 1] - spans[:, 0], self.starts)
        return Tokens.from_lengths(expand_spans(spans), lengths)


def decode_options(
    options: TranslationOptions,
    models: tuple[Nodes, ...],
    weights: Floats,
    beam: BeamSettings,
    nbest_size: int = 1,
) -> Derivations:
    """Return up to `nbest_size` distinct translations of each non-empty sentence."""
    max_length = int(np.diff(options.sentences).max(initial=0))
    if (
        max_length > MAX_SENTENCE_LENGTH
        or not 0 <= beam.distortion_limit <= MAX_DISTORTION
        or min(beam[:2]) < 1
    ):
        raise ValueError(f"Unsupported search parameters: sentence length {max_length}, {beam}")
    option_indices, scoring = _rank_options(options, weights)
    spans = np.searchsorted(
        options.groups[option_indices], options.span_groups[..., None] + np.array([0, 1])
    )
    workspace = make_workspace(max_length, beam)
    nbest_workspace = make_nbest_workspace(max_length, nbest_size)
    paths = []
    for start, end in options.sentences.tolist():
        arc_count = 0
        if end > start:
            final_hypothesis = build_lattice(spans[start:end], models, scoring, beam, workspace)
            arc_count = extract_best_paths(
                workspace,
                final_hypothesis,
                scoring.options,
                options.outputs,
                nbest_size,
                nbest_workspace,
            )
        paths.append(workspace.arcs.take(nbest_workspace.path_arcs[:arc_count]))
    steps = np.concatenate([workspace.arcs[:0], *paths])
    steps["option"] = option_indices[steps["option"]]
    starts = np.flatnonzero(steps["previous"] == 0)
    sentences = np.repeat(np.arange(len(paths)), list(map(len, paths)))[starts]
    return Derivations(options, sentences, steps, starts)


def _rank_options(options: TranslationOptions, weights: Floats) -> tuple[Integers, ScoringModel]:
    """Return the indices of each span's best OPTIONS_PER_SPAN options, and their scores."""
    scores = options.features @ weights[features.PAIR_COLUMNS]
    estimates = scores + options.language_model_scores @ weights[features.LANGUAGE_MODEL_COLUMNS]
    reordering = options.reordering * weights[features.REORDERING_COLUMNS]
    option_indices = select_top_per_group(
        options.groups, estimates + reordering[:, features.MONOTONE], OPTIONS_PER_SPAN
    )
    ranked = np.empty(len(option_indices), OPTION)
    ranked["start"], ranked["end"] = options.spans[option_indices].T
    ranked["score"], ranked["estimate"] = scores[option_indices], estimates[option_indices]
    ranked["reordering"] = reordering[option_indices]
    return option_indices, ScoringModel(
        ranked,
        options.streams,
        weights[features.LANGUAGE_MODEL_COLUMNS],
        weights[features.DISTORTION_COLUMN],
    )
