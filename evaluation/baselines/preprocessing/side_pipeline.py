"""The preprocessing steps of one side of a corpus, and their learned models."""

from dataclasses import dataclass, field
from typing import Literal

from evaluation.baselines.preprocessing.compounds import CompoundSplittingModel
from evaluation.baselines.preprocessing.informal import expand_informal_lines, expand_informal_words
from evaluation.baselines.preprocessing.morphs import MorfessorModel, segment_sentences
from evaluation.baselines.preprocessing.punctuation import normalize_punctuation, restore_typography
from evaluation.baselines.preprocessing.sentences import Sentences, split_on_spaces
from evaluation.baselines.preprocessing.tokens import detokenize_sentence, tokenize_sentences
from evaluation.baselines.preprocessing.truecase import Truecaser, recase_tokens
from evaluation.baselines.recipe import MorfessorSettings, Recipe

Step = Literal["normalize", "tokenize", "informal", "truecase", "compounds", "morfessor"]


@dataclass
class SidePipeline:
    """The field names are keys in model files."""

    recipe: Recipe
    steps: list[Step] = field(default_factory=list)
    typography: dict[str, str] = field(default_factory=dict)
    rules: dict[str, str] = field(default_factory=dict)
    truecaser: Truecaser = field(default_factory=lambda: Truecaser({}, []))
    splitter: CompoundSplittingModel = field(
        default_factory=lambda: CompoundSplittingModel.from_sentences([])
    )
    morphs: MorfessorModel = field(default_factory=lambda: MorfessorModel({}))

    def preprocess_lines(self, lines: list[str]) -> Sentences:
        sentences = split_on_spaces(lines)
        for step in self.steps:
            sentences = self.apply_step(step, sentences)
        return sentences

    def apply_step(self, step: Step, sentences: Sentences) -> Sentences:
        match step:
            case "normalize":
                return normalize_punctuation(sentences)
            case "tokenize":
                return tokenize_sentences(sentences, split_hyphens=self.recipe.split_hyphens)
            case "informal" if self.recipe.tokenize:
                return expand_informal_words(sentences, self.rules)
            case "informal":
                return split_on_spaces(expand_informal_lines(map(" ".join, sentences), self.rules))
            case "truecase":
                return self.truecaser.truecase_sentences(sentences)
            case "compounds":
                return self.splitter.split_sentences(sentences)
            case "morfessor":
                return segment_sentences(
                    sentences, self.morphs, self.recipe.morfessor or MorfessorSettings()
                )

    def postprocess_tokens(self, tokens: list[str], *, should_capitalize: bool) -> str:
        """Invert the steps for one translation."""
        line = detokenize_sentence(tokens)
        if should_capitalize and "truecase" in self.steps:
            line = " ".join(recase_tokens(line.split(), self.truecaser.abbreviations))
        return restore_typography(line, self.typography)
