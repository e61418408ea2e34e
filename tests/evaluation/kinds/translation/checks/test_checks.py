"""Each corruption of a test set of model-written clauses must produce its specific note."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.formats.documents import build_plain_source
from evaluation.kinds.translation.checks import check_output

CLAUSES = [
    ("la biblioteca abre mañana", "la biblioteca obre demà"),
    ("el alcalde no quiso hablar con los vecinos", "l'alcalde no va voler parlar amb els veïns"),
    ("hay {} niños en la escuela", "hi ha {} nens a l'escola"),
    ("¿quién lo sabe?", "qui ho sap?"),
    ('ella dijo: "todavía no hemos terminado"', 'ella va dir: "encara no hem acabat"'),
    ("el tren (con {} pasajeros) llegó tarde", "el tren (amb {} passatgers) va arribar tard"),
    ("llueve mucho", "plou molt"),
    ("los precios han subido un {} % este año", "els preus han pujat un {} % aquest any"),
]


def generate_sentence_pair(rng):
    clauses, number = rng.sample(CLAUSES, rng.randint(1, 5)), rng.randint(2, 999)
    return [", ".join(side).replace("{}", str(number)) for side in zip(*clauses, strict=True)]


RNG = random.Random(1)
SPANISH, CATALAN = map(list, zip(*(generate_sentence_pair(RNG) for _ in range(400)), strict=True))
SOURCE = build_plain_source("es-ca", SPANISH)
ENGLISH = "the children will not go to school until the weather is better, number {}"


def collect_notes(lines, source=SOURCE):
    return {note.code: note.message for note in check_output(lines, source)}


def replace_lines(lines, replacements):
    return [replacements.get(index, line) for index, line in enumerate(lines)]


def test_valid_output_has_no_note_even_as_subwords():
    assert collect_notes(CATALAN) == {}
    assert collect_notes([" ".join(line.replace(" ", "▁")) for line in CATALAN]) == {}


@pytest.mark.parametrize(
    ("lines", "distance"),
    [
        (CATALAN[:150] + CATALAN[151:] + ["fi"], "1 line too early"),
        ([*CATALAN[:150], "i", *CATALAN[150:-1]], "1 line too late"),
        (CATALAN[:150] + CATALAN[157:] + CATALAN[150:157], "7 lines too early"),
    ],
    ids=["dropped", "added", "moved"],
)
def test_shift_is_reported_with_its_start_line(lines, distance):
    [(code, message)] = collect_notes(lines).items()
    assert code == "shifted"
    assert distance in message
    assert abs(int(re.search(r"from about line (\d+)", message)[1]) - 151) <= 5


@pytest.mark.parametrize("end", [60, 400])
def test_shuffled_lines_are_reported(end):
    assert list(collect_notes(random.Random(2).sample(CATALAN[:end], end) + CATALAN[end:])) == [
        "shuffled"
    ]


def test_source_copy_is_reported_regardless_of_case_and_tokenization():
    copy = [line.upper().replace(",", " ,").replace('"', " &quot; ") for line in SPANISH]
    assert collect_notes(copy)["source-copied"].startswith("About 100%")
    alternating = replace_lines(CATALAN, dict(list(enumerate(SPANISH))[1::2]))
    assert list(collect_notes(alternating)) == ["source-copied"]


def test_source_copy_is_valid_in_a_monolingual_direction():
    assert collect_notes(SPANISH, replace(SOURCE, direction="es")) == {}


def test_wrong_language_is_reported_with_its_code():
    notes = collect_notes(CATALAN, replace(SOURCE, direction="es-eu"))
    assert list(notes) == ["wrong-language"]
    assert "mostly 'ca', where 'eu' is expected" in notes["wrong-language"]


def test_unsupported_language_is_distinguished_from_english_only():
    aranese = replace(SOURCE, direction="es-oc")
    assert collect_notes(CATALAN, aranese) == {}
    assert "wrong-language" in collect_notes(
        [ENGLISH.format(number) for number in range(400)], aranese
    )


def test_empty_lines_are_reported_only_above_the_threshold():
    assert collect_notes(replace_lines(CATALAN, {3: "", 90: " "})) == {}
    notes = collect_notes(replace_lines(CATALAN, dict.fromkeys(range(0, 400, 20), "")))
    assert notes == {
        "empty-lines": "20 of 400 translations are empty: lines 1, 21, 41, 61, 81 and 15 more."
    }


def test_empty_last_line_is_reported_because_a_line_may_be_missing():
    assert "last translation is empty" in collect_notes([*CATALAN[:-1], ""])["empty-lines"]


@pytest.mark.parametrize("loop", ["de la casa " * 8, "的人" * 12, "!" * 60, "o" * 40_000], ids=len)
def test_loop_is_reported_with_its_line_number(loop):
    assert collect_notes(replace_lines(CATALAN, {9: "Va dir " + loop}))["repetition"].endswith(
        "in line 10."
    )


@pytest.mark.parametrize(
    ("text", "line"), [("no, " * 9, "no, " * 10), ("jajaja", "ha" * 20), ("-" * 9, "-" * 60)]
)
def test_loop_is_not_reported_if_the_source_has_a_repetition(text, line):
    source = replace(SOURCE, segments=replace_lines(SPANISH, {9: text}))
    assert collect_notes(replace_lines(CATALAN, {9: line}), source) == {}


def test_one_translation_for_many_sources_is_reported():
    notes = collect_notes(replace_lines(CATALAN, dict.fromkeys(range(0, 400, 10), "Error")))
    assert "The same translation is repeated" in notes["repetition"]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.text(st.characters(codec="utf-8"), max_size=30)] * 2), min_size=1))
@pytest.mark.filterwarnings("error")
def test_any_text_produces_each_note_code_at_most_once(pairs):
    sources, lines = map(list, zip(*pairs, strict=True))
    codes = [note.code for note in check_output(lines, build_plain_source("es-ca", sources))]
    assert len(codes) == len(set(codes))
