"""`podium prepare`: one of the baselines' steps, mostly from standard input to standard output."""

from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from podium.cli.baseline_io import add_recipe_option, add_training_options
from podium.cli.garbage_collection import pause_garbage_collection


class _StepCommand(NamedTuple):
    module_name: str  # imported on use, because the corpus steps are slow to import
    function_name: str  # takes the parsed arguments
    summary: str


_TEXT_MODULE = "podium.cli.prepare_text"
_CORPUS_MODULE = "podium.cli.prepare_corpus"
_STEPS = {
    "normalize": _StepCommand(
        _TEXT_MODULE, "normalize_input", "write each punctuation mark in one way"
    ),
    "denormalize": _StepCommand(
        _TEXT_MODULE,
        "denormalize_input",
        "write quotes, apostrophes, dashes and dots as a corpus does",
    ),
    "tokenize": _StepCommand(
        _TEXT_MODULE,
        "tokenize_input",
        "split punctuation from words, and mark where no space stood",
    ),
    "detokenize": _StepCommand(_TEXT_MODULE, "detokenize_input", "undo tokenize and morfessor"),
    "truecase": _StepCommand(
        _TEXT_MODULE, "truecase_input", "give each sentence's first word its usual case"
    ),
    "recase": _StepCommand(_TEXT_MODULE, "recase_input", "capitalize each sentence's first word"),
    "informal": _StepCommand(
        _TEXT_MODULE, "expand_informal_input", "write out informal words, such as q for que"
    ),
    "mask": _StepCommand(
        _TEXT_MODULE, "mask_input", "hide URLs, addresses, hashtags and mentions from a system"
    ),
    "unmask": _StepCommand(_TEXT_MODULE, "unmask_input", "put back what mask hid"),
    "morfessor": _StepCommand(
        _TEXT_MODULE, "segment_input", "split the words of tokenized text into morphs"
    ),
    "compounds": _StepCommand(
        _CORPUS_MODULE, "split_input_compounds", "split the compounds of tokenized text"
    ),
    "select": _StepCommand(
        _CORPUS_MODULE, "select_training_pairs", "choose the training pairs that best cover a text"
    ),
    "report": _StepCommand(
        _CORPUS_MODULE, "print_corpus_report", "show what each step of a recipe does to a corpus"
    ),
}


def add_arguments(parser: ArgumentParser) -> None:
    subparsers = parser.add_subparsers(required=True, dest="step", metavar="STEP")
    step_parsers = {
        name: subparsers.add_parser(name, help=command.summary, description=command.summary)
        for name, command in _STEPS.items()
    }

    def add_file_option(step: str, flag: str, help_text: str, *, is_required: bool = False) -> None:
        step_parsers[step].add_argument(
            flag, type=Path, metavar="FILE", required=is_required, help=help_text
        )

    for step in ("truecase", "morfessor", "compounds"):
        add_file_option(step, "--corpus", "text to learn from (default: the input)")
        add_file_option(step, "--save", "write the learned model here")
        add_file_option(step, "--model", "use a saved model, and learn nothing")
    for step in ("tokenize", "informal", "morfessor", "compounds", "select"):
        add_recipe_option(step_parsers[step])
    for step in ("mask", "unmask"):
        step_parsers[step].add_argument("--numbers", action="store_true", help="numbers too")
    add_file_option(
        "denormalize", "--corpus", "text with the typography to restore", is_required=True
    )
    add_file_option("recase", "--model", "a saved truecase model, which knows abbreviations")
    add_file_option("unmask", "--source", "the text that was given to mask", is_required=True)
    step_parsers["informal"].add_argument("--lang", required=True, metavar="TAG")
    step_parsers["morfessor"].add_argument(
        "--plus", action="store_true", default=None, help="Morfessor+"
    )
    step_parsers["compounds"].add_argument("--method", help="frequency, lexicon or second-lexicon")
    add_file_option("compounds", "--target", "the corpus's tokenized translation, for a lexicon")
    add_file_option("compounds", "--a3", "GIZA++'s alignment, to take the first lexicon from")
    add_file_option("select", "--cover", "the source text to be translated", is_required=True)
    step_parsers["select"].add_argument(
        "--share", type=float, help="of the source words, from 0 to 1"
    )
    for flag in ("--train", "--out"):
        step_parsers["select"].add_argument(
            flag, type=Path, nargs=2, required=True, metavar=("SOURCE", "TARGET")
        )
    add_training_options(step_parsers["report"], is_required=True)
    step_parsers["report"].add_argument("--json", action="store_true")


@pause_garbage_collection()
def run_command(arguments: Namespace) -> None:
    command = _STEPS[arguments.step]
    getattr(import_module(command.module_name), command.function_name)(arguments)
