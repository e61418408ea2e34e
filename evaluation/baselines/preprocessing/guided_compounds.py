"""Compound splitting guided by a translation lexicon (Koehn and Knight, 2003)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from evaluation.baselines.alignment import align
from evaluation.baselines.preprocessing.compounds import CompoundSplittingModel, Parts
from evaluation.baselines.preprocessing.sentences import Sentences, rewrite_tokens, strip_joiners
from evaluation.baselines.recipe import CompoundSettings
from evaluation.errors import InputError

type Lexicon = Mapping[str, Mapping[str, float]]  # P(target word | source word)
_MAX_PARTS = 5


def learn_splitter(
    sources: Sentences,
    targets: Sentences,
    settings: CompoundSettings,
    lexicon: Lexicon | None = None,
) -> CompoundSplittingModel:
    """Train a splitter by `settings.method`. The default `lexicon` comes from aligning the corpus.

    The lexicon determines the splits of words in `sources`; other words are split by frequency.
    """
    splitter = CompoundSplittingModel.from_sentences(sources, settings)
    if settings.method == "frequency":
        return splitter
    if len(sources) != len(targets):
        raise InputError(f"The corpus has {len(sources):,} lines and its target {len(targets):,}.")
    sources, targets = _lowercase_tokens(sources), _lowercase_tokens(targets)
    lexicons = [align(sources, targets).lexicon() if lexicon is None else lexicon]
    if settings.method == "second-lexicon":
        # Parts translate differently inside compounds: Grund is "reason", but Grund- is "basic".
        split_sources = _lowercase_tokens(splitter.split_sentences(sources))
        lexicons.append(align(split_sources, targets).lexicon())
    translations: defaultdict[str, set[str]] = defaultdict(set)
    for probabilities_by_word in lexicons:
        for word, probabilities in probabilities_by_word.items():
            translations[word] |= {
                translation
                for translation, probability in probabilities.items()
                if probability >= settings.threshold
            }
    return replace(splitter, choices=_select_splits(splitter, translations, sources, targets))


def _select_splits(
    splitter: CompoundSplittingModel,
    translations: Mapping[str, set[str]],
    sources: Sentences,
    targets: Sentences,
) -> dict[str, list[str]]:
    """For each word, select the split that most of its sentences' translations support."""

    @cache
    def rank_splits(word: str) -> list[Parts]:
        scores = splitter.score_candidates(word)
        splits = [parts for parts in scores if 1 < len(parts) <= _MAX_PARTS]
        return sorted(splits, key=lambda parts: (-len(parts), -scores[parts]))

    votes: defaultdict[str, Counter[Parts]] = defaultdict(Counter)
    for source, target in zip(sources, targets, strict=True):
        for word in filter(rank_splits, source):
            supported_splits = (
                parts
                for parts in rank_splits(word)
                if _has_evidence([translations.get(part, set()) for part in parts], target)
            )
            votes[word][next(supported_splits, (word,))] += 1
    choices = {word: list(counts.most_common(1)[0][0]) for word, counts in votes.items()}
    # A single translation may be non-literal, so it can confirm a split but not exclude one.
    return {
        word: parts for word, parts in choices.items() if len(parts) > 1 or votes[word].total() > 1
    }


def _has_evidence(translations: Sequence[set[str]], target: list[str]) -> bool:
    """Whether each set in `translations` matches a distinct token of `target`."""
    if not translations:
        return True
    for word in translations[0].intersection(target):
        index = target.index(word)
        if _has_evidence(translations[1:], target[:index] + target[index + 1 :]):
            return True
    return False


def _lowercase_tokens(sentences: Sentences) -> Sentences:
    return rewrite_tokens(sentences, lambda token: [strip_joiners(token).lower()])
