"""The steps of `podium prepare` that can use parallel text."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

from evaluation.baselines.parallel import ParallelText, read_parallel_text
from evaluation.baselines.preprocessing.compounds import CompoundSplittingModel
from evaluation.baselines.preprocessing.corpus_report import iterate_report_rows
from evaluation.baselines.preprocessing.giza import read_lexicon
from evaluation.baselines.preprocessing.guided_compounds import learn_splitter
from evaluation.baselines.preprocessing.selection import select_sentences
from evaluation.baselines.preprocessing.sentences import Sentences, split_on_spaces
from evaluation.baselines.preprocessing.tokens import tokenize_sentences
from evaluation.baselines.recipe import CompoundSettings, SelectionSettings, check_recipe
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.formats.plain import write_lines
from podium.cli.baseline_io import (
    print_progress,
    print_tokens,
    read_file,
    read_recipe,
    read_text_lines,
)
from podium.cli.prepare_text import load_or_train_model, read_step_recipe


def split_input_compounds(arguments: Namespace) -> None:
    recipe = read_step_recipe(arguments, "compounds", method=arguments.method)
    settings = recipe.compounds or CompoundSettings()
    if settings.method == "frequency" and (arguments.target or arguments.a3):
        raise InputError("--target and --a3 need --method lexicon or second-lexicon.")

    def train_splitter(sources: Sentences) -> CompoundSplittingModel:
        if settings.method == "frequency":
            return CompoundSplittingModel.from_sentences(sources, settings)
        if not arguments.target:
            raise InputError("A lexicon needs the corpus's translation: add --target.")
        targets = split_on_spaces(read_text_lines(arguments.target))
        word_counts = CompoundSplittingModel.from_sentences(sources).counts
        lexicon = read_lexicon(read_file(arguments.a3), word_counts) if arguments.a3 else None
        return learn_splitter(sources, targets, settings, lexicon)

    sentences = split_on_spaces(read_text_lines())
    splitter = load_or_train_model(arguments, sentences, CompoundSplittingModel, train_splitter)
    print_tokens(splitter.split_sentences(sentences))


def select_training_pairs(arguments: Namespace) -> None:
    recipe = read_step_recipe(arguments, "selection", share=arguments.share)
    settings = recipe.selection or SelectionSettings()
    used_paths = {path.resolve() for path in (*arguments.train, arguments.cover)}
    for path in arguments.out:
        if path.resolve() in used_paths:
            raise InputError(f"--out would overwrite {path.name}. Name two new files.")
        used_paths.add(path.resolve())
    corpus = _read_corpus(arguments.train)
    pool, cover_sentences = (
        tokenize_sentences(split_on_spaces(lines))
        for lines in (corpus[0], read_text_lines(arguments.cover))
    )
    indices = select_sentences(pool, cover_sentences, settings)
    for path, lines in zip(arguments.out, corpus, strict=True):
        path.write_bytes(write_lines(lines[index] for index in indices))
    print_progress(1.0, f"Selected {len(indices):,} of {len(pool):,} pairs")


def print_corpus_report(arguments: Namespace) -> None:
    rows = iterate_report_rows(
        Direction.from_string(arguments.direction),
        check_recipe(read_recipe(arguments.recipe)),
        list(map(_read_corpus, arguments.train)),
        _read_corpus(arguments.dev),
        print_progress,
    )
    if arguments.json:
        print(json.dumps([row._asdict() for row in rows], indent=2))
    else:
        headers = ("after", "side", "tokens", "types", "OOV %", "perplexity")
        sorted_rows = sorted(rows, key=lambda row: row.side)
        print(tabulate(sorted_rows, headers, floatfmt=".2f", intfmt=","))


def _read_corpus(paths: Sequence[Path]) -> ParallelText:
    return read_parallel_text(list(map(read_file, paths)))
