"""The effect of Morfessor, compound splitting and selection on the phrase baseline's BLEU.

python benchmarks/recipe_effects.py DATA [--study NAME]... [--pairs N]
"""

import random
import sys
from argparse import ArgumentParser
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple

from evaluation import Scorer, models
from evaluation.baselines.base import Training
from evaluation.baselines.parallel import read_parallel_text
from evaluation.baselines.preprocessing.selection import select_sentences
from evaluation.baselines.preprocessing.sentences import split_on_spaces
from evaluation.baselines.preprocessing.tokens import tokenize_sentences
from evaluation.baselines.recipe import SelectionSettings
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.formats.plain import read_lines, write_lines
from evaluation.metrics.translation import METRICS
from evaluation.significance import randomization_p

type Pairs = list[tuple[str, str]]
DEV_PAIR_COUNT = 500
SELECTION_SHARE = 0.2


class Dataset(NamedTuple):
    direction: Direction
    train: Pairs
    dev: Pairs
    test: Pairs


type Trial = tuple[str, Dataset, Mapping[str, Any]]  # a label, the data and a recipe


def read_pairs(directory: Path, pattern: str, direction: Direction) -> Pairs:
    paths = [directory / pattern.format(lang) for lang in (direction.source, direction.target)]
    sources, targets = read_parallel_text([File(path.name, path.read_bytes()) for path in paths])
    return list(zip(sources, targets, strict=True))


def sample_pairs(pairs: Pairs, pair_count: int, seed: int = 0) -> Pairs:
    return random.Random(seed).sample(pairs, min(pair_count, len(pairs)))


def load_dataset(data_directory: Path, name: str, pair_count: int) -> Dataset:
    direction = Direction.from_string(name)
    if name == "ar-en":  # this corpus has no dev or test set of its own
        pairs = read_pairs(data_directory / "libreoffice" / name, "train.{}.gz", direction)
        pairs = sample_pairs(list(dict(pairs).items()), len(pairs))
        return Dataset(direction, pairs[3000:][:pair_count], pairs[2000:3000], pairs[:2000])
    directory = data_directory / ("wmt-news/de-en" if name == "de-en" else "libreoffice/es-eu")
    train, dev = (read_pairs(directory, part, direction) for part in ("train.{}.gz", "dev.{}"))
    if name == "de-en":
        dev, test = dev[:DEV_PAIR_COUNT], dev[DEV_PAIR_COUNT:]
    else:
        dev, test = sample_pairs(dev, DEV_PAIR_COUNT), read_pairs(directory, "test.{}", direction)
    return Dataset(direction, sample_pairs(train, pair_count), dev, test)


def iterate_morfessor_trials(dataset: Dataset, side: str) -> Iterator[Trial]:
    yield "words", dataset, {}
    yield f"Morfessor, {side}", dataset, {"morfessor": {"side": side}}
    yield f"Morfessor+, {side}", dataset, {"morfessor": {"side": side, "plus": True}}
    yield "Morfessor, both", dataset, {"morfessor": {}}


def iterate_compound_trials(dataset: Dataset) -> Iterator[Trial]:
    yield "words", dataset, {}
    for method in ("frequency", "lexicon", "second-lexicon"):
        yield f"compounds by {method}", dataset, {"compounds": {"method": method}}


def iterate_selection_trials(dataset: Dataset) -> Iterator[Trial]:
    """Each sample has the same number of source tokens. The first trial is the control."""
    pool, test = (
        tokenize_sentences(split_on_spaces(source for source, _ in part))
        for part in (dataset.train, dataset.test)
    )
    token_budget = SELECTION_SHARE * sum(map(len, pool))
    for seed in (1, 2, 3):
        indices = random.Random(seed).sample(range(len(pool)), len(pool))
        cumulative_lengths = list(accumulate(len(pool[index]) for index in indices))
        count = bisect_left(cumulative_lengths, token_budget) + 1
        yield f"random, seed {seed}", restrict_training_pairs(dataset, indices[:count]), {}
    for weight in (0.0, 1.0):
        recipe = {"selection": {"share": SELECTION_SHARE, "pool_weight": weight}}
        yield f"FDA5 on the dev source, `pool_weight = {weight:g}`", dataset, recipe
    indices = select_sentences(pool, test, SelectionSettings(share=SELECTION_SHARE))
    yield "FDA5 on the test source", restrict_training_pairs(dataset, indices), {}
    yield "all pairs", dataset, {}


def restrict_training_pairs(dataset: Dataset, indices: list[int]) -> Dataset:
    return dataset._replace(train=[dataset.train[index] for index in indices])


STUDIES: dict[str, Callable[[Dataset], Iterator[Trial]]] = {
    "morfessor:es-eu": partial(iterate_morfessor_trials, side="target"),
    "morfessor:eu-es": partial(iterate_morfessor_trials, side="source"),
    "morfessor:ar-en": partial(iterate_morfessor_trials, side="source"),
    "compounds:de-en": iterate_compound_trials,
    "selection:eu-es": iterate_selection_trials,
    "selection:de-en": iterate_selection_trials,
}


def train_and_translate(dataset: Dataset, recipe: Mapping[str, Any]) -> list[str]:
    def to_files(pairs: Pairs) -> list[File]:
        return [File("text", write_lines(side)) for side in zip(*pairs, strict=True)]

    training = Training(
        dataset.direction,
        [to_files(dataset.train)],
        to_files(dataset.dev),
        recipe,
        lambda fraction, stage: None,
    )
    with TemporaryDirectory() as directory:
        models.train_model("translation", "phrase", training, Path(directory, "model"))
        return read_lines(models.run_model(Path(directory, "model"), to_files(dataset.test)[0]))


def run_study(study: str, dataset: Dataset) -> None:
    """p is from approximate randomization of BLEU, against the study's first row."""
    print(f"\n{study}: {len(dataset.train):,} training pairs, {len(dataset.test):,} test pairs\n")
    print("| trial | BLEU | p | chrF | CPU s |\n|---|---|---|---|---|")
    references = [[target for _, target in dataset.test]]
    scorer, control_bleu = Scorer(references, dataset.direction.target, ("bleu", "chrf")), None
    for label, trial_dataset, recipe in STUDIES[study](dataset):
        start = process_time()
        scores = scorer.score(train_and_translate(trial_dataset, recipe))
        seconds, bleu, chrf = process_time() - start, scores["bleu"], scores["chrf"]
        control_bleu = control_bleu or bleu
        p_value = randomization_p(METRICS["bleu"], control_bleu.statistics, bleu.statistics)
        print(
            f"| {label} | {bleu.score:.2f} | {p_value:.3f} | {chrf.score:.2f} | {seconds:.0f} |",
            flush=True,
        )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--study", choices=STUDIES, action="append", help="default: all")
    parser.add_argument("--pairs", type=int, default=sys.maxsize, help="train on a sample this big")
    arguments = parser.parse_args()
    for study in arguments.study or STUDIES:
        run_study(study, load_dataset(arguments.data, study.partition(":")[2], arguments.pairs))


if __name__ == "__main__":
    main()
