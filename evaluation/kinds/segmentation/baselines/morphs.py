"""Morfessor: unsupervised, semi-supervised, and with the Morfessor+ rules."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, pairwise
from pathlib import Path

from evaluation.baselines.base import Training
from evaluation.baselines.preprocessing.morphs import MorfessorModel, merge_morphs
from evaluation.baselines.recipe import MorfessorSettings, check_recipe
from evaluation.baselines.serialization import read_json, write_json
from evaluation.corpus import File
from evaluation.kinds.segmentation.baselines.edits import find_surface_morphs
from evaluation.kinds.segmentation.baselines.segmenter import segment_file
from evaluation.kinds.segmentation.baselines.training_data import (
    AnswersByWord,
    TrainingData,
    fold_case,
    is_case_significant,
)

_MODEL_FILE = "morfessor.json"


@dataclass(frozen=True)
class _MorfessorModel:
    """The field names are the keys of `_MODEL_FILE`."""

    morphs: MorfessorModel
    settings: MorfessorSettings
    cased: bool

    def segment_word(self, word: str) -> list[str]:
        folded_morphs = self.morphs.segment_word(fold_case(word, cased=self.cased))
        offsets = accumulate(map(len, folded_morphs), initial=0)
        morphs = [word[start:end] for start, end in pairwise(offsets)]
        if not self.settings.plus:
            return morphs
        rules = self.settings
        return merge_morphs(morphs, keep_length=rules.keep_length, prefixes=rules.prefixes)


@dataclass(frozen=True)
class MorfessorSystem:
    uses_answers: bool = False
    uses_plus_rules: bool = False

    def train(self, training: Training, model: Path) -> None:
        settings = check_recipe(training.recipe).morfessor or MorfessorSettings()
        settings = settings.model_copy(update={"plus": self.uses_plus_rules or settings.plus})
        data = TrainingData.from_corpora(training.corpora)
        counts = data.count_words()
        cased = is_case_significant(counts)
        folded_counts: Counter[str] = Counter()
        for word, count in counts.items():
            folded_counts[fold_case(word, cased=cased)] += count
        learn_morphs = partial(
            MorfessorModel.from_word_counts,
            corpus_weight=settings.corpus_weight,
            report_progress=training.report,
        )
        if self.uses_answers:
            annotations = _build_annotations(data.require_answers(), cased=cased)
            analyses = [answers[0] for answers in annotations.values()]
            # Morfessor would count its own analysis of an annotated word, not the annotation.
            if unannotated := [word for word in folded_counts if word not in annotations]:
                analyses += map(
                    learn_morphs(folded_counts, annotations=annotations).segment_word, unannotated
                )
            morphs = MorfessorModel(dict(Counter(chain.from_iterable(analyses))))
        else:
            morphs = learn_morphs(folded_counts)
        trained_model = _MorfessorModel(morphs, settings, cased)
        write_json(model / _MODEL_FILE, trained_model)

    def run(self, model: Path, source: File) -> File:
        trained_model = read_json(model / _MODEL_FILE, _MorfessorModel)
        return segment_file(source, lambda words: list(map(trained_model.segment_word, words)))


def _build_annotations(answers: AnswersByWord, *, cased: bool) -> AnswersByWord:
    fold_word = partial(fold_case, cased=cased)
    return {
        fold_word(word): [
            find_surface_morphs(fold_word(word), list(map(fold_word, morphs)))
            for morphs in analyses
        ]
        for word, analyses in answers.items()
        if analyses
    }


UNSUPERVISED = MorfessorSystem()
SEMI_SUPERVISED = MorfessorSystem(uses_answers=True)
PLUS = MorfessorSystem(uses_plus_rules=True)
