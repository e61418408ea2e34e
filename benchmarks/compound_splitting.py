"""Accuracy of the compound splitters on cdec's German references.

python benchmarks/compound_splitting.py DATA
"""

import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time

from tabulate import tabulate

from evaluation.baselines.parallel import read_parallel_text
from evaluation.baselines.preprocessing.guided_compounds import learn_splitter
from evaluation.baselines.preprocessing.sentences import split_on_spaces
from evaluation.baselines.preprocessing.tokens import tokenize_sentences
from evaluation.baselines.recipe import CompoundSettings
from evaluation.corpus import File

type GoldSplits = list[tuple[str, list[str]]]


def read_unambiguous_splits(path: Path) -> GoldSplits:
    """Read the rows with a single split. The others hold a lattice."""
    rows = (line.split(" ||| ") for line in path.read_text(encoding="utf-8").splitlines())
    return [(word, answer.split()[1:]) for word, answer in rows if answer.startswith("#")]


def compute_accuracy(split_word: Callable[[str], list[str]], gold: GoldSplits) -> float:
    return 100 * sum(split_word(word) == parts for word, parts in gold) / len(gold)


def main(data_directory: Path) -> None:
    directory = data_directory / "german-compounds-cdec"
    test = read_unambiguous_splits(directory / "dev.nouns")
    test_words = {line.split()[0] for line in (directory / "dev.nouns").read_text().splitlines()}
    tuning = [
        row
        for row in read_unambiguous_splits(directory / "train.in-ref")
        if row[0] not in test_words
    ]
    paths = [data_directory / "wmt-news" / "de-en" / f"train.{lang}.gz" for lang in ("de", "en")]
    corpus = read_parallel_text([File(path.name, path.read_bytes()) for path in paths])
    sources, targets = (tokenize_sentences(split_on_spaces(lines)) for lines in corpus)

    # The splitter's rules were tuned on the first two sets.
    midpoint = len(test) // 2
    gold_sets = {
        "train.in-ref": tuning,
        "1st half": test[:midpoint],
        "2nd half": test[midpoint:],
        "dev.nouns": test,
    }
    accuracies = [compute_accuracy(lambda word: [word], gold) for gold in gold_sets.values()]
    rows = [["never split", *accuracies, 0]]
    for method in ("frequency", "lexicon", "second-lexicon"):
        start = process_time()
        splitter = learn_splitter(sources, targets, CompoundSettings(method=method))
        seconds = process_time() - start
        accuracies = [
            compute_accuracy(splitter.split_compound, gold) for gold in gold_sets.values()
        ]
        rows.append([method, *accuracies, seconds])
    headers = ["method", *(f"{name} ({len(gold):,})" for name, gold in gold_sets.items()), "CPU s"]
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
