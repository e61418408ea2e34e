"""CPU seconds of each step on LibreOffice's Spanish, beside sacremoses where it has the step.

python benchmarks/recipe_speed.py DATA
"""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer, MosesTruecaser
from scoring_common import measure_cpu_seconds, measure_process_cpu_seconds, read_file_lines
from tabulate import tabulate

from evaluation.baselines.preprocessing.compounds import CompoundSplittingModel
from evaluation.baselines.preprocessing.informal import expand_informal_words, load_informal_rules
from evaluation.baselines.preprocessing.morphs import segment_sentences, train_morfessor
from evaluation.baselines.preprocessing.punctuation import normalize_punctuation
from evaluation.baselines.preprocessing.selection import select_sentences
from evaluation.baselines.preprocessing.sentences import Sentences, split_on_spaces
from evaluation.baselines.preprocessing.tokens import detokenize_sentence, tokenize_sentences
from evaluation.baselines.preprocessing.truecase import Truecaser
from evaluation.baselines.recipe import InformalSettings, MorfessorSettings, SelectionSettings
from evaluation.formats.plain import write_lines

type StepFunction = Callable[[Sentences], object]
SMALL_LINE_COUNT = 100


def run_morfessor(text: Sentences) -> Sentences:
    return segment_sentences(
        text, train_morfessor(text, MorfessorSettings(), lambda *_: None), MorfessorSettings()
    )


def truecase_with_moses(text: Sentences) -> list[list[str]]:
    truecaser = MosesTruecaser()
    truecaser.train(text)
    return [truecaser.truecase(" ".join(tokens)) for tokens in text]


def wrap_line_function(function: Callable[[str], object]) -> StepFunction:
    return lambda text: [function(" ".join(tokens)) for tokens in text]


# Maps the arguments of `podium prepare` to Podium's function and that of sacremoses.
STEPS: dict[str, tuple[StepFunction, StepFunction | None]] = {
    "normalize": (normalize_punctuation, wrap_line_function(MosesPunctNormalizer("es").normalize)),
    "tokenize": (tokenize_sentences, wrap_line_function(MosesTokenizer("es").tokenize)),
    "detokenize": (
        lambda text: list(map(detokenize_sentence, text)),
        lambda text: list(map(MosesDetokenizer("es").detokenize, text)),
    ),
    "truecase": (
        lambda text: Truecaser.from_sentences(text).truecase_sentences(text),
        truecase_with_moses,
    ),
    "informal --lang es": (
        lambda text: expand_informal_words(text, load_informal_rules(InformalSettings(), "es")),
        None,
    ),
    "compounds": (
        lambda text: CompoundSplittingModel.from_sentences(text).split_sentences(text),
        None,
    ),
    "morfessor": (run_morfessor, None),
    "select --train text text --cover small --out a b": (
        lambda text: select_sentences(text, text[:SMALL_LINE_COUNT], SelectionSettings()),
        None,
    ),
}


def time_command(arguments: str, text: Sentences) -> float:
    with TemporaryDirectory() as directory:
        for name, part in (("text", text), ("small", text[:SMALL_LINE_COUNT])):
            Path(directory, name).write_bytes(write_lines(map(" ".join, part)))
        podium = shlex.join([sys.executable, "-m", "podium"])
        script = f"cd {shlex.quote(directory)} && {podium} prepare {arguments} < text"
        return measure_process_cpu_seconds(["sh", "-c", script])


def main(data_directory: Path) -> None:
    raw = split_on_spaces(read_file_lines(data_directory / "libreoffice" / "es-eu" / "train.es.gz"))
    tokenized, rows = tokenize_sentences(raw), []
    for arguments, (podium_step, moses_step) in STEPS.items():
        text = raw if arguments in ("normalize", "tokenize") else tokenized
        podium_step(text[:SMALL_LINE_COUNT])  # loads any kernel
        function_seconds = [
            measure_cpu_seconds(step, text) if step else None for step in (podium_step, moses_step)
        ]
        command_seconds = [
            time_command(arguments, part) for part in (text, text[:SMALL_LINE_COUNT])
        ]
        rows.append([arguments.split()[0], *function_seconds, *command_seconds])
    headers = ("step", "Python", "sacremoses", "command", f"command, {SMALL_LINE_COUNT} lines")
    print(f"{len(raw):,} lines, {sum(map(len, raw)):,} words")
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".2f"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
