"""Rules that expand informal words, such as q for que."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files

from evaluation.baselines.preprocessing.sentences import (
    JOINER,
    Sentences,
    replace_word,
    split_on_spaces,
    strip_joiners,
)
from evaluation.baselines.preprocessing.tokens import detokenize_sentence, tokenize_sentences
from evaluation.baselines.recipe import InformalSettings

# A token adjacent to one of these is part of a longer word, as in U.S., U-turn or q=1.
_INNER_MARKS = {f"{JOINER}{mark}{JOINER}" for mark in ".-/=+"}


def load_informal_rules(settings: InformalSettings, lang: str) -> dict[str, str]:
    """Return the built-in rules for `lang`, overridden by `settings.rules`."""
    rules_file = files(__package__).joinpath("informal.toml")
    rules_by_language = tomllib.loads(rules_file.read_text("utf-8"))
    rules = rules_by_language.get(re.split("[-_]", lang)[0], {}) if settings.built_in else {}
    return rules | {word.lower(): phrase for word, phrase in settings.rules.items()}


def expand_informal_words(sentences: Sentences, rules: Mapping[str, str]) -> Sentences:
    """Replace whole words in tokenized text, preserving capitalization."""
    return [_expand_tokens(tokens, rules) for tokens in sentences]


def expand_informal_lines(lines: Iterable[str], rules: Mapping[str, str]) -> list[str]:
    sentences = expand_informal_words(tokenize_sentences(split_on_spaces(lines)), rules)
    return list(map(detokenize_sentence, sentences))


def _expand_tokens(tokens: list[str], rules: Mapping[str, str]) -> list[str]:
    expanded_tokens = []
    for index, token in enumerate(tokens):
        word = strip_joiners(token)
        phrase = rules.get(word.lower())
        neighbours = tokens[max(index - 1, 0) : index + 2]
        if phrase is None or not _INNER_MARKS.isdisjoint(neighbours):
            expanded_tokens.append(token)
        else:
            expanded_tokens += replace_word(token, _match_case(word, phrase).split())
    return expanded_tokens


def _match_case(word: str, phrase: str) -> str:
    if word.isupper() and len(word) > 1:
        return phrase.upper()
    return phrase[0].upper() + phrase[1:] if word[0].isupper() else phrase
