"""The steps of `podium prepare` that need one language only."""

from argparse import Namespace
from collections.abc import Callable

from evaluation.baselines.preprocessing.informal import (
    expand_informal_lines,
    expand_informal_words,
    load_informal_rules,
)
from evaluation.baselines.preprocessing.masks import mask_line, unmask_line
from evaluation.baselines.preprocessing.morphs import (
    MorfessorModel,
    segment_sentences,
    train_morfessor,
)
from evaluation.baselines.preprocessing.punctuation import (
    learn_typography,
    normalize_punctuation,
    restore_typography,
)
from evaluation.baselines.preprocessing.sentences import JOINER, Sentences, split_on_spaces
from evaluation.baselines.preprocessing.tokens import detokenize_sentence, tokenize_sentences
from evaluation.baselines.preprocessing.truecase import Truecaser, recase_tokens
from evaluation.baselines.recipe import InformalSettings, MorfessorSettings, Recipe, check_recipe
from evaluation.baselines.serialization import StepModel, load_step, save_step
from evaluation.errors import InputError
from podium.cli.baseline_io import (
    print_lines,
    print_progress,
    print_tokens,
    read_recipe,
    read_text_lines,
)


def normalize_input(arguments: Namespace) -> None:
    print_tokens(normalize_punctuation(split_on_spaces(read_text_lines())))


def denormalize_input(arguments: Namespace) -> None:
    typography = learn_typography(read_text_lines(arguments.corpus))
    print_lines(restore_typography(line, typography) for line in read_text_lines())


def tokenize_input(arguments: Namespace) -> None:
    split_hyphens = check_recipe(read_recipe(arguments.recipe)).split_hyphens
    print_tokens(
        tokenize_sentences(split_on_spaces(read_text_lines()), split_hyphens=split_hyphens)
    )


def detokenize_input(arguments: Namespace) -> None:
    print_lines(map(detokenize_sentence, split_on_spaces(read_text_lines())))


def truecase_input(arguments: Namespace) -> None:
    sentences = split_on_spaces(read_text_lines())
    model = load_or_train_model(arguments, sentences, Truecaser, Truecaser.from_sentences)
    print_tokens(model.truecase_sentences(sentences))


def recase_input(arguments: Namespace) -> None:
    abbreviations = load_step(Truecaser, arguments.model).abbreviations if arguments.model else []
    print_tokens(
        recase_tokens(tokens, abbreviations) for tokens in split_on_spaces(read_text_lines())
    )


def expand_informal_input(arguments: Namespace) -> None:
    settings = read_step_recipe(arguments, "informal").informal or InformalSettings()
    rules = load_informal_rules(settings, arguments.lang)
    if not rules:
        raise InputError(f"There are no rules for '{arguments.lang}'. Give some with --recipe.")
    lines = read_text_lines()
    if any(JOINER in line for line in lines):
        print_tokens(expand_informal_words(split_on_spaces(lines), rules))
    else:
        print_lines(expand_informal_lines(lines, rules))


def mask_input(arguments: Namespace) -> None:
    print_lines(mask_line(line, include_numbers=arguments.numbers) for line in read_text_lines())


def unmask_input(arguments: Namespace) -> None:
    lines, sources = read_text_lines(), read_text_lines(arguments.source)
    if len(lines) != len(sources):
        raise InputError(f"The input has {len(lines):,} lines and the source {len(sources):,}.")
    pairs = zip(lines, sources, strict=True)
    print_lines(
        unmask_line(line, source, include_numbers=arguments.numbers) for line, source in pairs
    )


def segment_input(arguments: Namespace) -> None:
    recipe = read_step_recipe(arguments, "morfessor", plus=arguments.plus)
    settings = recipe.morfessor or MorfessorSettings()
    sentences = split_on_spaces(read_text_lines())
    model = load_or_train_model(
        arguments,
        sentences,
        MorfessorModel,
        lambda corpus: train_morfessor(corpus, settings, print_progress),
    )
    print_tokens(segment_sentences(sentences, model, settings))


def read_step_recipe(arguments: Namespace, table_name: str, **options: object) -> Recipe:
    """Read the table `table_name` of `--recipe`, overridden by the `options` that are not None."""
    overrides = {name: value for name, value in options.items() if value is not None}
    return check_recipe({table_name: read_recipe(arguments.recipe).get(table_name, {}) | overrides})


def load_or_train_model[Model: StepModel](
    arguments: Namespace,
    sentences: Sentences,
    model_type: type[Model],
    train_model: Callable[[Sentences], Model],
) -> Model:
    if arguments.model:
        if arguments.corpus or arguments.save:
            raise InputError("--model reads a saved model. To make one, use --corpus and --save.")
        return load_step(model_type, arguments.model)
    model = train_model(
        split_on_spaces(read_text_lines(arguments.corpus)) if arguments.corpus else sentences
    )
    if arguments.save:
        save_step(model, arguments.save)
    return model
