"""Load the real translations in a data directory, with their sources, for the intake benchmarks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from evaluation.corpus import File, Source
from evaluation.kinds.translation.kind import KIND


@dataclass(frozen=True)
class Translation:
    name: str
    source: Source
    lines: list[str]


def load_file(path: Path) -> File:
    return File(path.name, path.read_bytes())


def iterate_system_outputs(data_directory: Path) -> Iterator[Translation]:
    for directory in sorted(data_directory.glob("wmt2[24]/*-*/")):
        yield from _read_translations(
            directory.name, directory / "source.txt", sorted(directory.glob("systems/*"))
        )
    corpus = KIND.read_corpus(
        "de-fr", load_file(data_directory / "wmt22/wmttest2022.de-fr.all.xml"), []
    )
    for name, lines in corpus.outputs.items():
        yield Translation(f"de-fr {name}", corpus.source, lines)


def iterate_human_translations(data_directory: Path) -> Iterator[Translation]:
    for directory in sorted(data_directory.glob("wmt2[24]/*-*/")):
        yield from _read_translations(
            directory.name, directory / "source.txt", sorted(directory.glob("ref.*"))
        )
    for source_lang, target_lang in permutations(("es", "ca", "eu", "pt"), 2):
        source, target = (
            data_directory / f"ntrex/{lang}.txt" for lang in (source_lang, target_lang)
        )
        yield from _read_translations(f"{source_lang}-{target_lang}", source, [target])
    for corpus in ("libreoffice", "tico19", "tatoeba"):
        for directory in sorted((data_directory / corpus).glob("*-*/")):
            source, target = (directory / f"test.{lang}" for lang in directory.name.split("-"))
            if source.exists():
                yield from _read_translations(directory.name, source, [target])
                yield from _read_translations(
                    f"{target.suffix[1:]}-{source.suffix[1:]}", target, [source]
                )
    urdu_directory = data_directory / "four-refs-ur-en"
    yield from _read_translations(
        "ur-en", urdu_directory / "test.ur", sorted(urdu_directory.glob("test.en.*"))
    )
    yield from _read_translations(
        "en-de", data_directory / "rocs-mt/test.raw.en", [data_directory / "rocs-mt/test.de"]
    )


def _read_translations(direction: str, source: Path, targets: list[Path]) -> Iterator[Translation]:
    corpus = KIND.read_corpus(direction, load_file(source), [load_file(path) for path in targets])
    for path, lines in zip(targets, corpus.references.values(), strict=True):
        yield Translation(
            f"{direction} {path.parent.parent.name}/{path.name}", corpus.source, lines
        )
