"""Random test sets for each kind, whose reference lines can be found by a plain text search."""

import string
from typing import NamedTuple

SEGMENT_COUNT = 12


class Texts(NamedTuple):
    source: list[str]
    reference: list[str]
    wrong: list[str]  # an output with no segment right

    def mix_output(self, generator):
        """Return an output that has at most a third of its segments right."""
        correct = generator.sample(range(SEGMENT_COUNT // 3), generator.randrange(4))
        return [(self.reference if n in correct else self.wrong)[n] for n in range(SEGMENT_COUNT)]


def make_words(generator, count):
    return ["".join(generator.choices(string.ascii_lowercase, k=5)) for _ in range(count)]


def make_translation_row(generator):
    words = make_words(generator, 8)
    return " ".join(make_words(generator, 8)), " ".join(words), " ".join(["altra", *words[1:]])


def make_segmentation_row(generator):
    first, second, third = make_words(generator, 3)
    word = first + second + third
    return word, f"{word}\t{first} @@{second} @@{third}", f"{word}\t{first} @@{second}{third}"


def make_quality_row(generator):
    pair = "\t".join(" ".join(make_words(generator, 5)) for _ in range(2))
    label, prediction = (f"{generator.randrange(100)}.{generator.randrange(10**5)}1" for _ in "ab")
    return pair, label, prediction


ROW_FACTORIES = {
    "translation": make_translation_row,
    "segmentation": make_segmentation_row,
    "quality-estimation": make_quality_row,
}


def make_texts(kind_name, generator):
    rows = [ROW_FACTORIES[kind_name](generator) for _ in range(SEGMENT_COUNT)]
    return Texts(*map(list, zip(*rows, strict=True)))
