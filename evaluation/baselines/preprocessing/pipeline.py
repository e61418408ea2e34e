"""Learn a recipe's steps from training text, and apply them around a translation system."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Self

from evaluation.baselines.base import ProgressCallback
from evaluation.baselines.parallel import ParallelText
from evaluation.baselines.preprocessing.guided_compounds import learn_splitter
from evaluation.baselines.preprocessing.informal import load_informal_rules
from evaluation.baselines.preprocessing.morphs import train_morfessor
from evaluation.baselines.preprocessing.punctuation import learn_typography
from evaluation.baselines.preprocessing.selection import select_sentences
from evaluation.baselines.preprocessing.sentences import Sentences, split_on_spaces
from evaluation.baselines.preprocessing.side_pipeline import SidePipeline, Step
from evaluation.baselines.preprocessing.truecase import Truecaser, starts_in_lowercase
from evaluation.baselines.recipe import Recipe
from evaluation.baselines.serialization import read_json, write_json
from evaluation.direction import Direction
from evaluation.errors import InputError

_FILE_NAME = "pipeline.json"
SIDES = SOURCE, TARGET = range(2)
SIDE_NAMES = ("source", "target")


@dataclass
class Pipeline:
    """The learned steps of the source and the target. Field names are keys in model files."""

    sides: tuple[SidePipeline, SidePipeline]

    def translate(self, lines: list[str], system: Callable[[Sentences], Sentences]) -> list[str]:
        source, target = self.sides
        translations = system(source.preprocess_lines(lines))
        # Preserve a lowercase start, which is common in tweets and interface strings.
        return [
            target.postprocess_tokens(
                tokens, should_capitalize=not starts_in_lowercase(line.split())
            )
            for line, tokens in zip(lines, translations, strict=True)
        ]

    def save(self, directory: Path) -> None:
        write_json(directory / _FILE_NAME, self)

    @classmethod
    def load(cls, directory: Path) -> Self:
        return read_json(directory / _FILE_NAME, cls)


class Preparation:
    """Runs `recipe` on `corpora`. `text` and `pipeline` reflect the steps completed so far."""

    def __init__(
        self,
        direction: Direction,
        recipe: Recipe,
        corpora: Sequence[ParallelText],
        dev: ParallelText | None,
        cover: list[str] | None = None,
    ) -> None:
        if recipe.selection and not dev and cover is None:
            raise InputError("Selection needs a dev set or the source to be translated, to cover.")
        if cover is not None and not recipe.selection:
            raise InputError("A text to cover needs a recipe with [selection].")
        self.direction, self.recipe = direction, recipe
        self._is_covering_dev = cover is None
        self._cover_lines = dev[SOURCE] if dev and cover is None else cover or []
        self.pipeline = Pipeline((SidePipeline(recipe), SidePipeline(recipe)))
        self.text = [
            split_on_spaces(chain.from_iterable(corpus[side_index] for corpus in corpora))
            for side_index in SIDES
        ]
        self._corpus_indices = [index for index, (lines, _) in enumerate(corpora) for _ in lines]

    def run(self, report: ProgressCallback) -> Iterator[str]:
        """Learn and apply the steps in order, and yield each step's name on completion."""
        plan = self._plan_steps()
        for step_index, (step, side_indices) in enumerate(plan):
            for position, side_index in enumerate(side_indices):
                fraction = (step_index + position / len(side_indices)) / len(plan)
                report_stage = partial(_report_stage, report, fraction, side_index)
                report_stage(step)
                self._learn_step(step, side_index, report_stage)
                side = self.pipeline.sides[side_index]
                side.steps.append(step)
                self.text[side_index] = side.apply_step(step, self.text[side_index])
            yield step
        if self.recipe.selection:
            report(1.0, "Selecting training data")
            cover_sentences = self.pipeline.sides[SOURCE].preprocess_lines(self._cover_lines)
            indices = sorted(
                select_sentences(
                    self.text[SOURCE],
                    cover_sentences,
                    self.recipe.selection,
                    is_sample=self._is_covering_dev,
                )
            )
            self.text = [[sentences[index] for index in indices] for sentences in self.text]
            self._corpus_indices = [self._corpus_indices[index] for index in indices]
            yield "selection"

    def corpora(self) -> list[tuple[Sentences, Sentences]]:
        """Return `text` grouped by corpus, omitting corpora with no selected pair."""
        corpora: dict[int, tuple[Sentences, Sentences]] = {}
        for corpus_index, source, target in zip(self._corpus_indices, *self.text, strict=True):
            corpus = corpora.setdefault(corpus_index, ([], []))
            corpus[SOURCE].append(source)
            corpus[TARGET].append(target)
        return list(corpora.values())

    def _plan_steps(self) -> list[tuple[Step, Sequence[int]]]:
        recipe = self.recipe
        morfessor_sides = {"source": [SOURCE], "target": [TARGET], "both": [SOURCE, TARGET]}
        plan: dict[Step, Sequence[int]] = {
            "normalize": SIDES if recipe.normalize_punctuation else [],
            "tokenize": SIDES if recipe.tokenize else [],
            "informal": [SOURCE] if recipe.informal else [],
            "truecase": SIDES if recipe.truecase else [],
            "compounds": [SOURCE] if recipe.compounds else [],
            "morfessor": morfessor_sides[recipe.morfessor.side] if recipe.morfessor else [],
        }
        return [(step, side_indices) for step, side_indices in plan.items() if side_indices]

    def _learn_step(self, step: Step, side_index: int, report_stage: Callable[[str], None]) -> None:
        recipe, side = self.recipe, self.pipeline.sides[side_index]
        sentences = self.text[side_index]
        match step:
            case "normalize" if side_index == TARGET:
                side.typography = learn_typography(map(" ".join, sentences))
            case "informal" if recipe.informal:
                side.rules = load_informal_rules(recipe.informal, self.direction.source)
            case "truecase":
                side.truecaser = Truecaser.from_sentences(sentences)
            case "compounds" if recipe.compounds:
                side.splitter = learn_splitter(sentences, self.text[TARGET], recipe.compounds)
            case "morfessor" if recipe.morfessor:
                side.morphs = train_morfessor(
                    sentences, recipe.morfessor, lambda _, stage: report_stage(stage)
                )


def _report_stage(
    report_progress: ProgressCallback, fraction: float, side_index: int, stage: str
) -> None:
    report_progress(fraction, f"Preparing the {SIDE_NAMES[side_index]}: {stage}")
