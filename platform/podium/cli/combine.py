"""`podium combine`: one output from several systems' outputs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from evaluation.combination.combiner import METHODS, Combiner, require_same_systems
from evaluation.errors import InputError
from evaluation.formats.archives import extract_single_file
from evaluation.formats.detection import parse_file
from evaluation.formats.plain import strip_trailing_blanks
from podium.cli.baseline_io import print_lines, print_progress, read_file
from podium.cli.garbage_collection import pause_garbage_collection

_TUNING_PROGRESS_FRACTION = 0.8
_OS_METADATA_FILES = ("Thumbs.db", "desktop.ini")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--lang", required=True, metavar="TAG", help="the outputs' language")
    parser.add_argument(
        "--test", type=Path, required=True, metavar="DIR", help="the outputs, one file a system"
    )
    parser.add_argument(
        "--dev", type=Path, metavar="DIR", help="the same systems' outputs to tune on"
    )
    parser.add_argument(
        "--dev-ref",
        type=Path,
        action="append",
        default=[],
        metavar="REF",
        help="the reference for --dev; repeat for each",
    )
    parser.add_argument(
        "--method", choices=METHODS, default="auto", help="auto takes whichever is best on dev"
    )


@pause_garbage_collection()
def run_command(arguments: Namespace) -> None:
    if bool(arguments.dev) != bool(arguments.dev_ref):
        raise InputError("To tune, give both --dev and --dev-ref.")
    test = _read_outputs(arguments.test, arguments.dev_ref)
    test = dict(zip(test, _trim_trailing_blanks(list(test.values())), strict=True))
    if arguments.dev:
        dev = _read_outputs(arguments.dev, arguments.dev_ref)
        require_same_systems(list(dev), list(test))
        files = _trim_trailing_blanks([*dev.values(), *map(_read_segments, arguments.dev_ref)])
        combiner = Combiner.tuned(
            dict(zip(dev, files, strict=False)),
            files[len(dev) :],
            arguments.lang,
            arguments.method,
            lambda progress, stage: print_progress(_TUNING_PROGRESS_FRACTION * progress, stage),
        )
        labels = {"single": f"{combiner.best_system} alone"}
        scores = ", ".join(
            f"{labels.get(method, method)} {score:.2f}"
            for method, score in combiner.dev_scores.items()
        )
        selected_label = labels.get(combiner.method, combiner.method)
        initial_progress = _TUNING_PROGRESS_FRACTION
        print_progress(initial_progress, f"Dev BLEU: {scores}. Using {selected_label}")
    else:
        combiner, initial_progress = Combiner.untuned(arguments.lang, arguments.method), 0.0
    lines = combiner.combine(
        test,
        lambda progress, stage: print_progress(
            initial_progress + (1 - initial_progress) * progress, stage
        ),
    )
    print_lines(lines)
    print_progress(1.0, "done")


def _read_outputs(directory: Path, reference_paths: list[Path]) -> dict[str, list[str]]:
    """Read one output per file, except hidden files, OS metadata and `reference_paths`."""
    return {
        path.name: _read_segments(path)
        for path in sorted(directory.iterdir())
        if path.is_file()
        and not (path.name.startswith(".") or path.name in _OS_METADATA_FILES)
        and not any(map(path.samefile, reference_paths))
    }


def _read_segments(path: Path) -> list[str]:
    parsed = parse_file(extract_single_file(read_file(path)))
    if parsed.lines is None:
        raise InputError(f"{path.name} is {parsed.format}. Give plain text, one segment a line.")
    return parsed.lines


def _trim_trailing_blanks(files: list[list[str]]) -> list[list[str]]:
    """Drop trailing blank lines beyond the length of the shortest of `files`."""
    min_line_count = min(map(len, files), default=0)
    return [strip_trailing_blanks(lines, min_length=min_line_count) for lines in files]
