import unicodedata

import pytest

from evaluation.kinds.translation.kind import KIND
from evaluation.text.cleanup import clean_segments

PLAIN = ["Hola, món.", "L'escola és aquí, a 10 % del camí.", "", "Sí, va dir 'no'."]
TOKENIZED = ["Hola , món .", "L&apos; escola és aquí , a prop .", "", "Sí , ara ."]
DETOKENIZED = ["Hola, món.", "L'escola és aquí, a prop.", "", "Sí, ara."]


@pytest.mark.parametrize(
    "lines",
    [
        PLAIN,
        [*PLAIN, "Un , dos ."],
        ["&quot;Hola&quot;, va dir.", "Tom &amp; Jerry", "És &apos; així."],
        ["Un , dos"],
        [*PLAIN, "Un gràfic: ▁▂▃"],
        [*PLAIN * 30, "@@ -1 +1 @@", "ei@@ tu"],
    ],
    ids=[
        "plain",
        "one tokenized line",
        "entities",
        "too short",
        "block character",
        "isolated BPE mark",
    ],
)
def test_plain_text_is_unchanged(lines):
    cleaned = clean_segments(lines, "ca")
    assert (cleaned.segments, cleaned.steps) == (lines, [])


def test_tokenization_is_detected_for_the_whole_file():
    cleaned = clean_segments(TOKENIZED, "ca")
    assert (cleaned.segments, cleaned.steps) == (DETOKENIZED, ["detokenized"])


def test_declared_tokenization_bypasses_detection():
    assert clean_segments(["l&apos; esc@@ ola"], "ca", tokenized=True).segments == ["l'escola"]


def test_subwords_of_plain_text_are_joined_but_not_detokenized():
    cleaned = clean_segments(["▁Ho la , ▁a ▁10 ▁% ▁ <0xC3> <0xA9> s ."], "ca")
    assert cleaned.segments == ["Hola, a 10 % és."]
    assert cleaned.steps == ["joined SentencePiece pieces"]
    assert clean_segments(["Hola@@ , a 10 % del ca@@ mí@@"], "ca").segments == [
        "Hola, a 10 % del camí"
    ]


def test_subwords_of_tokenized_text_are_joined_and_then_detokenized():
    pieces = [" ".join(f"▁{word[:2]} {word[2:]}" for word in line.split()) for line in TOKENIZED]
    assert clean_segments(pieces, "ca").segments == DETOKENIZED


@pytest.mark.parametrize(
    "line", ["我们 今天 不 去 学校，明天 再 去。", "我们今天不去学校 ， 明天再去。"]
)
def test_chinese_is_detected_by_spaces_between_words_or_before_punctuation(line):
    plain = line.replace(" ", "")
    assert clean_segments([line] * 3, "zh-CN").segments == [plain] * 3
    assert clean_segments([plain] * 3, "zh-CN").steps == []


def test_separators_and_decomposed_accents_are_normalized_and_reported():
    cleaned = clean_segments([unicodedata.normalize("NFD", "\ufeffés\u2028aquí")], "ca")
    assert cleaned.segments == ["és aquí"]
    assert len(cleaned.steps) == 2


def test_a_copy_of_a_tokenized_reference_still_matches_it():
    assert KIND.clean_reference(TOKENIZED, "ca") == KIND.clean(TOKENIZED, "ca").segments
    assert KIND.clean_reference(PLAIN, "ca") == PLAIN
