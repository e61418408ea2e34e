"""Published SIGMORPHON 2022 scores, and the baselines on Czech, Mongolian, Arabic and German.

python benchmarks/segmentation.py DATA [published|sigmorphon|arabic|compounds]...
"""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from scoring_common import read_file_lines
from tabulate import tabulate

from evaluation import models
from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.formats.plain import write_lines
from evaluation.kinds.segmentation.kind import KIND

type Table = tuple[list[str], list[list[object]]]

SYSTEMS = ("no-split", "morfessor", "morfessor+", "compounds", "morfessor-semi", "supervised")
SUPERVISED_SYSTEMS = ("morfessor-semi", "supervised")
METRICS = ("f1", "precision", "recall", "distance", "accuracy", "boundary-f1", "morphs")
# The organizers' JSON lacks these, which their results/README.md gives.
README_SCORES = {
    ("ces", "Morfessor"): 29.43,
    ("mon", "Morfessor"): 37.80,
    ("ces", "ULM"): 23.71,
    ("mon", "ULM"): 25.82,
}
BUCKWALTER = str.maketrans(
    "".join(map(chr, [*range(0x621, 0x63B), *range(0x640, 0x653), 0x670, 0x671])),
    "'|>&<}AbptvjHxd*rzs$SDTZEg_fqklmnhwYyFNKaui~o`{",
)


def read_file(path: Path) -> File:
    return File(path.name, path.read_bytes())


def train_and_segment(
    system: str, corpus: Sequence[File], words: File, recipe: Mapping[str, Any] | None = None
) -> File:
    training = Training(Direction.from_string("und"), [corpus], [], recipe or {}, lambda *_: None)
    with TemporaryDirectory() as directory:
        models.train_model("segmentation", system, training, Path(directory))
        return models.run_model(Path(directory), words)


def score_output(output: File, gold: File, *, cased: bool = False) -> list[float]:
    corpus = KIND.read_corpus("und", None, [gold])
    [answers] = KIND.read_outputs(output, [corpus.source])
    scorer = KIND.scorer(list(corpus.references.values()), "und", METRICS, cased=cased)
    return [result.score for result in scorer.score(answers.segments).values()]


def extract_word_list(gold: File) -> File:
    return KIND.write_source(KIND.read_corpus("und", None, [gold]).source, "text")


def compare_published_scores(data_directory: Path) -> Table:
    directory = data_directory / "sigmorphon2022"
    expected = dict(README_SCORES)
    for row in json.loads((directory / "word.scores.json").read_bytes()):
        if row["category"] == "all":
            name = row["system"].replace(" ", "_").replace("ü", "u")
            expected[row["language"], name] = row["f_measure"]
    rows: list[list[object]] = []
    for lang in ("ces", "mon"):
        paths = sorted((directory / lang).glob("systems/*"))
        gold = str(directory / lang / "test.gold.tsv.gz")
        options = ["--kind", "segmentation", "--json", "--ref", gold]
        stdout = subprocess.check_output(
            [sys.executable, "-m", "podium", "score", *paths, *options]
        )
        for path, result in zip(paths, json.loads(stdout), strict=True):
            name = path.name.removesuffix(".tsv.gz")
            published_f1, actual_f1 = expected[lang, name], result["scores"]["f1"]
            rows.append(
                [lang, name, published_f1, actual_f1, f"{published_f1:.2f}" == f"{actual_f1:.2f}"]
            )
    return ["language", "system", "published F", "Podium", "equal"], rows


def evaluate_sigmorphon(data_directory: Path) -> Table:
    rows: list[list[object]] = []
    for lang in ("ces", "mon"):
        directory = data_directory / "sigmorphon2022" / lang
        train, gold = (
            read_file(directory / "train.tsv.gz"),
            read_file(directory / "test.gold.tsv.gz"),
        )
        for system in SYSTEMS:
            start = process_time()
            output = train_and_segment(system, [train], extract_word_list(gold))
            seconds = process_time() - start
            rows.append([lang, system, *score_output(output, gold), seconds])
    return ["language", "baseline", *METRICS, "CPU s"], rows


def evaluate_arabic(data_directory: Path) -> Table:
    """Baselines that need answers learn from one half of the tokens and segment the other."""
    tokens = [
        "\t".join(line.split("\t")[:2])
        for line in read_file_lines(data_directory / "arabic-pud-seg/test.tsv")
    ]
    rows: list[list[object]] = []
    for script, transliteration in (("Arabic", {}), ("Buckwalter", BUCKWALTER)):
        text, middle = [token.translate(transliteration) for token in tokens], len(tokens) // 2
        gold, first_half, second_half = (
            File("gold.tsv", write_lines(part)) for part in (text, text[:middle], text[middle:])
        )
        for system in (name for name in SYSTEMS if name != "compounds"):
            folds = [(second_half, first_half), (first_half, second_half)]
            if system not in SUPERVISED_SYSTEMS:
                folds = [(extract_word_list(gold), gold)]
            output = b"".join(
                train_and_segment(system, [train], extract_word_list(test)).data
                for train, test in folds
            )
            rows.append(
                [script, system, *score_output(File("output.tsv", output), gold, cased=True)]
            )
    return ["script", "baseline", *METRICS], rows


def evaluate_compounds(data_directory: Path) -> Table:
    directory = data_directory / "german-compounds-cdec"
    gold = read_file(directory / "dev.nouns")
    words = extract_word_list(gold)
    held_out = set(words.data.decode().split())
    examples = [
        row for row in read_file_lines(directory / "train.in-ref") if row.split()[0] not in held_out
    ]
    corpus = [
        read_file(data_directory / "wmt-news" / "de-en" / f"train.{lang}.gz")
        for lang in ("de", "en")
    ]
    outputs = {"no-split": train_and_segment("no-split", [], words)}
    for method in ("frequency", "lexicon", "second-lexicon"):
        recipe = {"compounds": {"method": method}}
        outputs[f"compounds, {method}"] = train_and_segment("compounds", corpus, words, recipe)
    outputs["supervised"] = train_and_segment(
        "supervised", [File("gold", write_lines(examples))], words
    )
    return ["baseline", *METRICS], [
        [name, *score_output(file, gold)] for name, file in outputs.items()
    ]


if __name__ == "__main__":
    benchmarks = {
        "published": compare_published_scores,
        "sigmorphon": evaluate_sigmorphon,
        "arabic": evaluate_arabic,
        "compounds": evaluate_compounds,
    }
    for name in sys.argv[2:] or benchmarks:
        headings, table = benchmarks[name](Path(sys.argv[1]))
        print(tabulate(table, headings, tablefmt="github", floatfmt=".2f"), end="\n\n", flush=True)
