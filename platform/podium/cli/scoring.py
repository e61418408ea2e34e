"""The options and input handling that `podium score` and `podium compare` share."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.file_scoring import FileScorer, ScoredOutput, ScoringOptions
from evaluation.formats.limits import MAX_FILE_BYTES
from evaluation.kinds import DEFAULT_KIND, KIND_PACKAGES, get_kind
from evaluation.text import language_tags

_LANGUAGE_TAG = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{2,8}){0,3})")
_LOWERCASE_REGION_TAG = re.compile(r"pt-br|zh-tw|(\w+)-\1")


def add_scoring_options(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument
    add_argument("--ref", action="append", default=[], help="a file of references; repeat for each")
    add_argument("--lang", metavar="TAG", help="the target language, such as ca or zh-CN")
    add_argument("--source", metavar="SRC", help="the source, to check outputs for likely mistakes")
    add_argument(
        "--metrics", metavar="NAMES", help="with commas; for translation, bleu,ter,chrf by default"
    )
    add_argument("--cased", action="store_true", help="tell upper from lower case")
    add_cleanup_argument = parser.add_mutually_exclusive_group().add_argument
    add_cleanup_argument(
        "--as-is", action="store_true", help="neither normalize Unicode nor detokenize"
    )
    add_cleanup_argument(
        "--tokenized", action="store_true", help="detokenize even what does not look tokenized"
    )
    add_argument(
        "--documents", metavar="FILE", help="each segment's domain and document, tab-separated"
    )
    add_argument("--domain", metavar="NAME", help="score this domain only")
    add_argument("--use-ref", metavar="NAME", help="score against this one of the references only")
    add_argument("--kind", choices=KIND_PACKAGES, default=DEFAULT_KIND)
    add_argument("--json", action="store_true", help="print JSON, unrounded")


def build_file_scorer(arguments: Namespace) -> FileScorer:
    kind = get_kind(arguments.kind)
    metric_names = arguments.metrics.lower().replace(",", " ").split() if arguments.metrics else ()
    lang = (
        _parse_target_language(arguments.lang) if kind.requires_target_language else arguments.lang
    )
    options = ScoringOptions(
        lang=lang or "und",
        metrics=list(dict.fromkeys(metric_names or kind.default_metrics)),
        cased=arguments.cased,
        as_is=arguments.as_is,
        tokenized=arguments.tokenized,
        domain=arguments.domain or "",
        reference_name=arguments.use_ref or "",
    )
    source, documents = (
        _read_file(path) if path else None for path in (arguments.source, arguments.documents)
    )
    return FileScorer(
        kind, options, source, [_read_file(path) for path in arguments.ref], documents
    )


def score_paths(scorer: FileScorer, paths: Sequence[str]) -> Iterator[ScoredOutput]:
    for path in paths:
        yield from scorer.score_file(path, _read_file(path))


def _read_file(path: str) -> File:
    read_limit = MAX_FILE_BYTES + 1  # the extra byte lets the reader detect an oversized file
    if path == "-":
        return File("standard input", sys.stdin.buffer.read(read_limit))
    with Path(path).open("rb") as stream:
        return File(path, stream.read(read_limit))


def _parse_target_language(tag: str | None) -> str:
    if not tag:
        raise InputError("Give the target language with --lang, as in --lang ca.")
    match = _LANGUAGE_TAG.fullmatch(tag)
    # Parsed as a tag, the direction en-zh would score Chinese with English settings.
    if not match or _is_direction(tag):
        raise InputError(
            f"--lang takes the target language alone, not '{tag[:40]}'. "
            "Write a code such as ca, with any region in capitals: pt-BR."
        )
    return match[1].lower() + match[2].replace("-", "_")


def _is_direction(tag: str) -> bool:
    match = re.fullmatch(r"\w+-([a-z]{2,3})", tag)
    return bool(
        match
        and not _LOWERCASE_REGION_TAG.fullmatch(tag)
        and language_tags.parse_language_tag(match[1])
    )
