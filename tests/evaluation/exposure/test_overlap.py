import csv
import gzip
import html
import io
import json
import random
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.corpus import File
from evaluation.exposure.fingerprints import ReferenceFingerprint, build_index, search_index
from evaluation.formats.documents import build_plain_source
from evaluation.kinds import get_kind
from tests.support.example import DEMO_DIRECTORY, SOURCE, encode_lines, read_demo_lines

REFERENCE = read_demo_lines("test.ca.txt")
PAIRS = list(zip(SOURCE, REFERENCE, strict=True))


def measure_overlap(kind_name, reference, source, *contents):
    kind = get_kind(kind_name)
    fingerprint = ReferenceFingerprint.from_secrets(kind.list_secrets(reference, source))
    files = [
        File("data", content if isinstance(content, bytes) else encode_lines(content))
        for content in contents
    ]
    index = build_index(kind.extract_keys(files, source.direction))
    return fingerprint.measure_overlap(search_index(index, fingerprint.hashes))


def measure_text_overlap(reference, *contents):
    return measure_overlap(
        "translation", reference, build_plain_source("es-ca", reference), *contents
    )


def write_csv(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue().encode()


def wrap_sgml(segments):
    elements = [
        f'<seg id="{number}">{textwrap.fill(segment, 20)}</seg>'
        for number, segment in enumerate(segments, 1)
    ]
    return ['<refset trglang="ca"><doc docid="d" sysid="A">', *elements, "</doc></refset>"]


TEXT_FORMS = {
    "reversed": REFERENCE[::-1],
    "upper case": [line.upper() for line in REFERENCE],
    "decomposed": [unicodedata.normalize("NFD", line) for line in REFERENCE],
    "tokenized": [line.replace("'", " &apos; ").replace(".", " .") for line in REFERENCE],
    "subwords": [line.replace("a", "a@@ ") for line in REFERENCE],
    "no punctuation": [
        "".join(character for character in line if character.isalnum() or character == " ")
        for line in REFERENCE
    ],
    "numbered": [f"{number} {line}" for number, line in enumerate(REFERENCE)],
    "tagged": [f"<2ca> {line}" for line in REFERENCE],
    "tsv": [f"{index}\t{reference}\t{source}" for index, (source, reference) in enumerate(PAIRS)],
    "pipe-separated": [f"{source} ||| {reference}" for source, reference in PAIRS],
    "csv": write_csv(PAIRS),
    "semicolons": write_csv(PAIRS, ";"),
    "json lines": [json.dumps({"es": source, "ca": reference}) for source, reference in PAIRS],
    "json document": [json.dumps({"text": "\n".join(REFERENCE)})],
    "tmx": ["".join(f"<tuv><seg>{html.escape(line)}</seg></tuv>" for line in REFERENCE)],
    "wrapped sgml": wrap_sgml(REFERENCE),
    "utf-16": "\r\n".join(REFERENCE).encode("utf-16"),
    "gzip": gzip.compress(encode_lines(REFERENCE)),
}


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_reference_is_detected_in_any_format(form):
    assert measure_text_overlap(REFERENCE, TEXT_FORMS[form]) == (30, 1, pytest.approx(1))


def test_other_text_on_the_same_subjects_is_not_a_match():
    assert measure_text_overlap(REFERENCE, read_demo_lines("train.ca.txt"), SOURCE).share < 0.05


def test_documents_are_detected_as_shuffled_sentences():
    sentences = REFERENCE[:15]
    documents = [" ".join(sentences[start : start + 5]) for start in (0, 5, 10)]
    assert measure_text_overlap(documents, sentences[::-1]).share == 1
    assert measure_text_overlap(sentences, documents).share == 1


def test_short_segments_count_but_are_not_distinctive():
    assert measure_text_overlap(["Sí.", "No.", "Bon dia!"], ["no", "bon dia", "sí"]) == (3, 1, 0)


def test_chinese_characters_are_weighted_as_syllables():
    assert measure_text_overlap(
        ["我们明天早上在火车站见面。"], ["我们 明天 早上 在 火车站 见面"]
    ) == (
        1,
        1,
        1,
    )


def test_a_repeated_segment_counts_once():
    reference = ["NO TRANSLATION AVAILABLE FOR THIS SEGMENT"] * 1000 + REFERENCE
    assert measure_text_overlap(reference, reference[:1]).share < 0.05


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\x1f")), max_size=8))
def test_any_text_overlaps_fully_with_itself_and_not_with_an_empty_file(segments):
    reference = ["first", *segments]
    assert measure_text_overlap(reference, ["header", *reversed(reference)]).share == 1
    assert measure_text_overlap(reference, b"") == (0, 0, 0)


def read_demo_corpus(kind_name, direction, source, *references):
    def read_file(path):
        return File(path, (DEMO_DIRECTORY / path).read_bytes())

    corpus = get_kind(kind_name).read_corpus(
        direction, read_file(source), [*map(read_file, references)]
    )
    return next(iter(corpus.references.values())), corpus.source


GOLD, WORDS = read_demo_corpus("segmentation", "es", "segmentation/gold.tsv")
GOLD_FORMS = {
    "unchanged": GOLD,
    "spaces": [row.replace(" @@", " ") for row in GOLD],
    "plus signs": [row.replace(" @@", "+").replace("\t", ",") for row in GOLD],
    "morphs alone": [row.split("\t")[1] for row in GOLD],
}


@pytest.mark.parametrize("form", GOLD_FORMS)
def test_gold_segmentations_are_detected_in_any_notation(form):
    assert measure_overlap("segmentation", GOLD, WORDS, GOLD_FORMS[form][::-1]).share == 1


def test_unsegmented_words_reveal_no_gold():
    assert measure_overlap("segmentation", GOLD, WORDS, WORDS.segments).share == 0


LABELS, TRANSLATIONS = read_demo_corpus(
    "quality-estimation", "es-ca", "quality/source.tsv", "quality/labels.txt"
)
ROWS = [
    [*pair.split("\t"), label] for pair, label in zip(TRANSLATIONS.segments, LABELS, strict=True)
]
SHUFFLED_INDICES = random.Random(0).sample(range(len(ROWS)), len(ROWS))
LABEL_FORMS = {
    "table": [["\t".join(row) for row in ROWS[::-1]]],
    "csv": [write_csv(ROWS[::-1])],
    "labels alone": [LABELS],
    "labels by id": [["id\tlabel", *(f"{index}\t{LABELS[index]}" for index in SHUFFLED_INDICES)]],
    "three files": [[row[column] for row in ROWS[::-1]] for column in (0, 1, 3)],
}


@pytest.mark.parametrize("form", LABEL_FORMS)
def test_quality_labels_are_detected_in_any_layout(form):
    assert (
        measure_overlap("quality-estimation", LABELS, TRANSLATIONS, *LABEL_FORMS[form]).share == 1
    )


def test_translations_without_labels_and_other_labels_reveal_nothing():
    training = (DEMO_DIRECTORY / "quality/train.tsv").read_bytes()
    for content in (TRANSLATIONS.segments, training):
        assert measure_overlap("quality-estimation", LABELS, TRANSLATIONS, content).share == 0


def test_binary_labels_do_not_match_other_binary_labels():
    generator = random.Random(0)
    labels, other_labels = (
        [str(int(generator.random() < 0.2)) for _ in range(size)] for size in (500, 20_000)
    )
    source = build_plain_source("es-ca", [f"a{number}\tb{number}" for number in range(500)])
    assert measure_overlap("quality-estimation", labels, source, other_labels).share == 0
    assert measure_overlap("quality-estimation", labels, source, other_labels + labels).share > 0.75


def test_labels_are_detected_despite_a_few_corrections():
    corrected = ["0.5" if index % 10 == 0 else label for index, label in enumerate(LABELS)]
    assert (
        measure_overlap("quality-estimation", LABELS, TRANSLATIONS, corrected).segment_count == 27
    )
