import math
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from evaluation import Scorer
from evaluation.errors import InputError
from evaluation.limits import MAX_SEGMENT_CHARACTERS
from evaluation.metrics import languages
from evaluation.metrics.bleu import compute_bleu_statistics
from evaluation.metrics.translation import METRICS
from evaluation.tokens import References, Tokens


def generate_segments(seed, count):
    rng = random.Random(seed)
    return [" ".join(rng.choices("abcd", k=rng.randint(1, 9))) for _ in range(count)]


def test_cased_variants_are_case_sensitive_in_an_uncased_scorer():
    scores = Scorer([["The cat sat down"]], "en", list(METRICS)).score(["the cat sat down"])
    assert scores["bleu"].score == 100
    assert (scores["ter"].score, scores["ter-cased"].score) == (0, 25)
    for name, score in scores.items():
        assert ("case:mixed" in score.signature) == name.endswith("-cased")


@pytest.mark.parametrize("tag", ["zh", "zh-CN", "zho", "zh_Hans", "ZH", "cmn"])
def test_any_tag_for_chinese_selects_its_settings(tag):
    scorer = Scorer([["我喜欢猫"]], tag)
    assert "tok:zh" in scorer.signatures["bleu"]
    assert scorer.score(["我喜欢狗"])["ter"].score == 25


@pytest.mark.parametrize("blank", ["", " ", None])
def test_a_blank_reference_is_absent_where_another_has_text(blank):
    score = Scorer([[blank, "x"], ["a b c d", "y"]]).score(["a", "x"])["ter"]
    assert score.statistics.tolist() == [[3, 4], [0, 1]]
    assert score.signature.startswith("nrefs:var|")


@pytest.mark.parametrize(
    ("references", "output", "message"),
    [
        ([["a", "b"]], ["a"], "output has 1 segments, but the references have 2"),
        ([["a", "b"], ["a"]], ["a"], "Reference 2 has 1 segments, but reference 1 has 2"),
        (["a", "b"], ["a"], "list of segments"),
        ([["a"]], "a", "list of segments"),
        ([["a"]], [None], "must be a string"),
        ([], [], "no reference"),
        ([[]], [], "no reference"),
        ([["a", "b"]], ["a", "b" * (MAX_SEGMENT_CHARACTERS + 1)], "Segment 2 of the output"),
        ([["b" * (MAX_SEGMENT_CHARACTERS + 1)]], ["a"], "Segment 1 of reference 1"),
    ],
)
def test_invalid_input_is_rejected(references, output, message):
    with pytest.raises(InputError, match=message):
        Scorer(references).score(output)


def test_an_unknown_metric_or_a_missing_extra_is_rejected(monkeypatch):
    with pytest.raises(InputError, match="Unknown metric 'meteor'"):
        languages.require_supported_metrics("en", ["meteor"])
    monkeypatch.setitem(sys.modules, "ipadic", None)
    languages.require_supported_metrics("ja", ["chrf", "ter"])
    with pytest.raises(InputError, match=r"^BLEU and NIST need .* podium\[ja\]"):
        languages.require_supported_metrics("jpn", ["bleu-cased"])


@pytest.mark.parametrize("max_cached_characters", [0, 10**6])
def test_scoring_in_blocks_gives_the_same_statistics(monkeypatch, max_cached_characters):
    output, references = generate_segments(1, 99), [generate_segments(2, 99), ["", "a", "b c"] * 33]
    expected = Scorer(references, metrics=list(METRICS)).score(output)
    monkeypatch.setattr("evaluation.scorer._BLOCK_CHARACTERS", 30)
    monkeypatch.setattr("evaluation.scorer._MAX_CACHED_CHARACTERS", max_cached_characters)
    for name, score in Scorer(references, metrics=list(METRICS)).score(output).items():
        assert np.array_equal(expected[name].statistics, score.statistics)


def count_ngrams(text, n):
    words = text.split()
    return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def test_nist_follows_its_definition():
    output = [text[:9] for text in generate_segments(1, 60)]
    references = [generate_segments(2, 60), generate_segments(3, 60)]
    texts = references[0] + references[1]
    counts = sum((count_ngrams(text, n) for text in texts for n in range(1, 6)), Counter())
    counts[()] = sum(len(text.split()) for text in texts)
    expected = 0
    for n in range(1, 6):
        rows = zip(output, *references, strict=True)
        matched = sum(
            (
                count_ngrams(hypothesis, n) & (count_ngrams(first, n) | count_ngrams(second, n))
                for hypothesis, first, second in rows
            ),
            Counter(),
        )
        bits = sum(math.log2(counts[ngram[:-1]] / counts[ngram]) for ngram in matched.elements())
        expected += bits / sum(count_ngrams(text, n).total() for text in output)
    ratio = sum(len(text.split()) for text in output) / (counts[()] / 2)
    assert ratio < 1
    expected *= 0.5 ** (math.log(ratio) / math.log(1.5)) ** 2
    scorer = Scorer(references, metrics=["nist"])
    assert scorer.score(output)["nist"].score == pytest.approx(expected)
    assert scorer.score([""] * 60)["nist"].score == 0


def test_segment_bleu_uses_the_effective_order():
    scores = Scorer([["good night", "a b c d"]]).score_segments(["good night", "a b c x"])
    assert scores["bleu"].tolist() == pytest.approx([100, 59.4604])
    assert scores["ter"].tolist() == [0, 25]


def test_threads_may_share_a_scorer():
    scorer = Scorer([generate_segments(0, 2000)], metrics=["bleu", "ter", "chrf++", "nist"])
    outputs = [generate_segments(seed, 2000) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(scorer.score, outputs)) == list(map(scorer.score, outputs))


def test_a_segment_at_the_limit_is_scored():
    words = [chr(0x4E00 + n % 9000) for n in range(MAX_SEGMENT_CHARACTERS)]
    output = "".join(words[5:10] + words[:5] + words[10:])
    assert Scorer([["".join(words)]], "zh").score([output])["ter"].statistics[0, 0] == 1


def test_bleu_statistics_are_computed_from_token_ids():
    outputs = Tokens.from_ids([[0, 1, 2, 0, 1], []])
    references = References.from_tokens(Tokens.from_ids([[0, 1, 2], [7]]))
    assert compute_bleu_statistics(outputs, references).tolist() == [
        [5, 3, 3, 2, 1, 0, 5, 4, 3, 2],
        [0, 1, 0, 0, 0, 0, 0, 0, 0, 0],
    ]
    with pytest.raises(ValueError, match="2 outputs for 1 references"):
        compute_bleu_statistics(outputs, references.select_segments(slice(1)))


def test_modules_of_the_web_process_import_neither_numba_nor_sacrebleu():
    program = (
        "import sys, evaluation.significance, evaluation.metrics.languages, evaluation.limits;"
        "from evaluation.metrics.translation import METRICS;"
        "print({'numba', 'sacrebleu'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
