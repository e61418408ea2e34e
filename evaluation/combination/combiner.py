"""The entry point of system combination: tuning, method selection and combining."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from evaluation.arrays import Floats
from evaluation.baselines.base import ProgressCallback
from evaluation.combination import decoder, selection
from evaluation.combination.ngram_posteriors import (
    PosteriorModel,
    Posteriors,
    compute_vote_fractions,
)
from evaluation.combination.pool import OutputPool
from evaluation.combination.rendering import render_paths
from evaluation.errors import InputError
from evaluation.limits import check_lengths
from evaluation.metrics.languages import require_supported_metrics
from evaluation.metrics.tokenizers import get_bleu_tokenizer
from evaluation.scorer import Scorer
from evaluation.text.cleanup import clean_segments, normalize_segments
from evaluation.tokens import References

METHODS = ("auto", "mbr", "network")
MAX_SYSTEMS = 100
MAX_DEV_SEGMENTS = 5000  # a larger dev set is subsampled evenly
_BLOCK_CHARACTER_COUNT = 4_000_000  # characters combined per block, which bounds memory

type SystemOutputs = Mapping[str, Sequence[str]]  # segments by system name


def _ignore_progress(progress: float, stage: str) -> None:
    pass


@dataclass(frozen=True)
class Combiner:
    """`method` is "mbr", "network", or "single" if `best_system` outscored both on dev."""

    lang: str
    method: str
    systems: tuple[str, ...] = ()
    best_system: str = ""
    dev_scores: dict[str, float] = field(default_factory=dict)  # cased BLEU by method
    posterior_model: PosteriorModel | None = None
    selection_weights: Floats = field(default_factory=selection.DEFAULT_WEIGHTS.copy)
    network_weights: Floats = field(default_factory=decoder.DEFAULT_WEIGHTS.copy)

    @classmethod
    def untuned(cls, lang: str, method: str = "auto") -> Self:
        """Return a combiner that weights all systems equally."""
        if method not in METHODS:
            raise InputError(f"Unknown method '{method[:40]}'. Choose from {', '.join(METHODS)}.")
        require_supported_metrics(lang, ["bleu"])
        return cls(lang, "network" if method == "auto" else method)

    @classmethod
    def tuned(
        cls,
        outputs: SystemOutputs,
        references: Sequence[Sequence[str]],
        lang: str,
        method: str = "auto",
        report: ProgressCallback = _ignore_progress,
    ) -> Self:
        combiner = cls.untuned(lang, method)
        report(0.0, "Weighing the systems")
        texts = _prepare_outputs(outputs, lang)
        for reference in references:
            if not any(map(str.strip, reference)):
                raise InputError("The dev reference is empty.")
            if len(reference) != len(texts[0]):
                raise InputError(
                    f"The dev reference has {len(reference):,} segments, "
                    f"but the dev outputs have {len(texts[0]):,}."
                )
        stride = -(-len(texts[0]) // MAX_DEV_SEGMENTS)
        texts = [segments[::stride] for segments in texts]
        references = [normalize_segments(reference[::stride]) for reference in references]
        scorer = Scorer(references, lang, ("bleu",), cased=True)

        def compute_bleu(segments: Sequence[str]) -> float:
            return scorer.score(segments)["bleu"].score

        tokenizer = get_bleu_tokenizer(lang)
        pool = OutputPool(texts, tokenizer)
        system_scores = dict(zip(sorted(outputs), map(compute_bleu, texts), strict=True))
        posterior_model, posteriors = PosteriorModel.fit_to_references(
            pool, references, list(system_scores.values())
        )
        interleaved = [text for group in zip(*references, strict=True) for text in group]
        reference_tokens = References.from_tokens(
            tokenizer.tokenize_to_ids(interleaved), len(references)
        )

        report(0.3, "Tuning the selection")
        selector = selection.MbrSelector(pool, posteriors)
        selection_weights = selector.tune_weights(reference_tokens)
        skeletons = selector.select_rows(selection_weights)
        best_system = max(system_scores, key=system_scores.__getitem__)
        scores = {
            "mbr": compute_bleu([pool.texts[row] for row in skeletons]),
            "single": system_scores[best_system],
        }
        if method != "mbr":
            network_decoder = decoder.NetworkDecoder(pool, posteriors, skeletons)
            weights = network_decoder.tune_weights(
                reference_tokens, lambda progress, stage: report(0.4 + 0.6 * progress, stage)
            )
            scores["network"] = compute_bleu(
                render_paths(pool, network_decoder.decode_paths(weights), skeletons)
            )
            combiner = replace(combiner, network_weights=weights)
        return replace(
            combiner,
            method=max(scores, key=scores.__getitem__) if method == "auto" else method,
            systems=tuple(system_scores),
            best_system=best_system,
            dev_scores=scores,
            posterior_model=posterior_model,
            selection_weights=selection_weights,
        )

    def combine(
        self, outputs: SystemOutputs, report: ProgressCallback = _ignore_progress
    ) -> list[str]:
        if self.systems:
            require_same_systems(self.systems, list(outputs))
        texts = _prepare_outputs(outputs, self.lang)
        if self.method == "single":
            return texts[self.systems.index(self.best_system)]
        ends = np.cumsum([sum(map(len, group)) + len(group) for group in zip(*texts, strict=True)])
        block_indices = ends // (ends[-1] // (ends[-1] // _BLOCK_CHARACTER_COUNT + 1) + 1)
        starts = np.unique(block_indices, return_index=True)[1].tolist()
        combined: list[str] = []
        for start, end in zip(starts, [*starts[1:], len(ends)], strict=True):
            report(start / len(ends), "Combining")
            pool = OutputPool(
                [segments[start:end] for segments in texts], get_bleu_tokenizer(self.lang)
            )
            posteriors = (
                self.posterior_model.predict_posteriors(pool)
                if self.posterior_model
                else compute_vote_fractions(pool)
            )
            combined += self._combine_block(pool, posteriors)
        return combined

    def _combine_block(self, pool: OutputPool, posteriors: Posteriors) -> list[str]:
        skeletons = selection.MbrSelector(pool, posteriors).select_rows(self.selection_weights)
        if self.method == "mbr":
            return [pool.texts[row] for row in skeletons]
        paths = decoder.NetworkDecoder(pool, posteriors, skeletons).decode_paths(
            self.network_weights
        )
        return render_paths(pool, paths, skeletons)


def require_same_systems(dev: Sequence[str], test: Sequence[str]) -> None:
    if unmatched := sorted(set(dev) ^ set(test)):
        present_in, missing_from = ("dev", "test") if unmatched[0] in dev else ("test", "dev")
        raise InputError(
            f"{unmatched[0]} is among the {present_in} outputs but not the {missing_from} outputs. "
            "Both need the same names."
        )


def _prepare_outputs(outputs: SystemOutputs, lang: str) -> list[list[str]]:
    """Validate `outputs`, and return each system's detokenized segments, sorted by system name."""
    names = sorted(outputs)
    if not 2 <= len(names) <= MAX_SYSTEMS:
        raise InputError(f"Combining takes 2 to {MAX_SYSTEMS} outputs, not {len(names)}.")
    segment_count = len(outputs[names[0]])
    for name in names:
        check_lengths(outputs[name], name)
        if not any(map(str.strip, outputs[name])):
            raise InputError(f"{name} is empty.")
        if len(outputs[name]) != segment_count:
            raise InputError(
                f"{name} has {len(outputs[name]):,} segments, but {names[0]} has {segment_count:,}."
            )
    return [clean_segments(outputs[name], lang).segments for name in names]
