"""Phrase-based SMT on raw text: the phrase model with a recipe's pre- and postprocessing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from evaluation.baselines.base import Training
from evaluation.baselines.overlap import find_overlapping_lines
from evaluation.baselines.parallel import ParallelText, read_parallel_text
from evaluation.baselines.phrase import model as phrase_model
from evaluation.baselines.phrase.dev_set import tokenize_joined_words
from evaluation.baselines.preprocessing.pipeline import Pipeline, Preparation
from evaluation.baselines.preprocessing.sentences import Sentences
from evaluation.baselines.preprocessing.tokens import detokenize_sentence, is_entity
from evaluation.baselines.recipe import check_recipe
from evaluation.corpus import File
from evaluation.formats.plain import read_lines, write_lines
from evaluation.metrics.tokenizers import MTEVAL
from evaluation.text.language_tags import get_cjk_language
from evaluation.tokens import Tokens

_MAX_DEV_OVERLAP_FRACTION = 0.2


@dataclass(frozen=True)
class PhraseSystem:
    is_morfessor_forced: bool = False

    def train(self, training: Training, model: Path) -> None:
        defaults: dict[str, object] = {"morfessor": {}} if self.is_morfessor_forced else {}
        recipe = check_recipe({**defaults, **training.recipe})
        dev = read_parallel_text(training.dev) if training.dev else None
        corpora = list(map(read_parallel_text, training.corpora))
        if warning := _check_dev_overlap(corpora, dev):
            training.report(0.0, f"Warning: {warning}")
        cover = read_lines(training.cover) if training.cover else None
        preparation = Preparation(training.direction, recipe, corpora, dev, cover)
        preparation_fraction = 0.5 if recipe.morfessor else 0.1  # of the total time, roughly

        def report_preparation(fraction: float, stage: str) -> None:
            training.report(fraction * preparation_fraction, stage)

        def report_training(fraction: float, stage: str) -> None:
            training.report(preparation_fraction + fraction * (1 - preparation_fraction), stage)

        list(preparation.run(report_preparation))
        preparation.pipeline.save(model)
        source, target = preparation.pipeline.sides
        cjk_language = get_cjk_language(training.direction.target)
        phrase_model.train_model(
            preparation.corpora(),
            (source.preprocess_lines(dev[0]), target.preprocess_lines(dev[1])) if dev else None,
            model,
            report_training,
            is_verbatim=is_entity if recipe.pass_through else None,
            tokenize_for_bleu=tokenize_joined_words if cjk_language else _tokenize_for_bleu,
        )

    def run(self, model: Path, source: File) -> File:
        lines = read_lines(source)
        pipeline = Pipeline.load(model)
        verbatim = is_entity if pipeline.sides[0].recipe.pass_through else None
        translate = partial(
            phrase_model.load_model(model).translate_sentences, is_verbatim=verbatim
        )
        return File("phrase.txt", write_lines(pipeline.translate(lines, translate)))


def _tokenize_for_bleu(sentences: Sentences) -> Tokens:
    """Tune on the tokens that BLEU scores: whole words, not morphs or the parts of fer-ho."""
    return MTEVAL.tokenize_to_ids(detokenize_sentence(tokens).lower() for tokens in sentences)


def _check_dev_overlap(corpora: Sequence[ParallelText], dev: ParallelText | None) -> str | None:
    """Return a warning if `dev` is missing or overlaps `corpora`."""
    if dev is None:
        return "there is no dev set, so the weights are not tuned."
    overlap_count = len(
        find_overlapping_lines(chain.from_iterable(sources for sources, _ in corpora), dev[0])
    )
    if overlap_count > _MAX_DEV_OVERLAP_FRACTION * len(dev[0]):
        return (
            f"{overlap_count:,} of {len(dev[0]):,} dev lines are in the training text. "
            "Tune on new text."
        )
    return None


SYSTEM = PhraseSystem()
WITH_MORFESSOR = PhraseSystem(is_morfessor_forced=True)
