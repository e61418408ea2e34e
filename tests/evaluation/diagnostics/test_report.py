import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from evaluation import Scorer
from evaluation.corpus import Source
from evaluation.diagnostics import groups, report, words
from evaluation.diagnostics.differences import compute_edit_script, tag_differences
from evaluation.diagnostics.entity_recall import compute_entity_recall
from evaluation.diagnostics.pair import SystemPair
from evaluation.diagnostics.standalone import render_standalone_report
from evaluation.metrics.translation import METRICS

REFERENCE = ["the cat sat on the mat", "a dog barked at the cat", "it rained all day long"]
FIRST_OUTPUT = ["the cat sat on the mat", "one hound barked at it", "it rained all day"]
SECOND_OUTPUT = ["a feline sat on a rug", "a dog barked at the cat", "it rained all day"]


def make_pair(
    first=FIRST_OUTPUT, second=SECOND_OUTPUT, references=(REFERENCE,), metric="bleu", **overrides
):
    segment_count = len(first)
    source = Source(
        "es-en",
        overrides.get("source", [""] * segment_count),
        overrides.get("labels", [""] * segment_count),
        [str(index) for index in range(segment_count)],
        overrides.get("labels", [""] * segment_count),
        [True] * segment_count,
    )
    lang = overrides.get("lang", "en")
    scorer = Scorer(references, lang, [metric])
    statistics = tuple(scorer.score(output)[metric].statistics for output in (first, second))
    names = overrides.get("names", ("one", "two"))
    return SystemPair(
        source, list(references), lang, False, names, (first, second), METRICS[metric], statistics
    )


@pytest.mark.parametrize("metric", ["bleu", "ter", "chrf++", "nist-cased"])
def test_gain_follows_the_metrics_direction(metric):
    pair = make_pair(metric=metric)
    assert report.select_segments(pair, order="gain") == [1, 2, 0]
    assert report.select_segments(pair, order="loss") == [0, 2, 1]
    assert report.select_segments(pair, order="position") == [0, 1, 2]


def test_search_covers_every_text_in_any_case():
    pair = make_pair(source=["el gato", "un perro", "llovió"])
    for search, expected in {
        "FELINE": [0],
        "the  cat": [0, 1],
        "llovio\u0301": [2],
        ".*": [],
    }.items():
        assert report.select_segments(pair, order="position", search=search) == expected


def test_a_domain_score_equals_the_score_of_its_segments():
    news, social = groups.compare_by_domain(make_pair(labels=["news", "social", "news"]))
    assert (news.label, news.count, social.second_score) == ("news", 2, 100)
    assert news.first_score == pytest.approx(
        Scorer([REFERENCE[::2]]).score(FIRST_OUTPUT[::2])["bleu"].score
    )


def test_segments_are_bucketed_by_reference_length():
    texts = ["a " * 9, "a " * 10, "a " * 100]
    rows = groups.compare_by_length(make_pair(texts, texts, [texts]))
    assert [(row.label, row.count) for row in rows] == [("0–9", 1), ("10–19", 1), ("100+", 1)]


def test_word_accuracy_is_bucketed_by_reference_frequency():
    rare, frequent = words.compute_accuracy_by_frequency(
        make_pair(["a a a x"], ["a b"], [["a a b c"]])
    )
    assert (rare.label, rare.count, rare.first_score) == ("1", 2, 0)
    assert (frequent.label, frequent.first_score) == ("2", 80)
    assert rare.second_score == frequent.second_score == pytest.approx(200 / 3)


def test_salient_ngrams_are_those_that_one_system_matches_more_often():
    first, second = words.find_salient_ngrams(make_pair())[3]
    assert {ngram.text for ngram in first} == {"the cat sat on", "cat sat on the", "sat on the mat"}
    assert words.SalientNgram("barked at the cat", 1, 0) in second


def test_entities_must_match_exactly_and_numbers_by_their_digits():
    source = ["@ana paga 1.000,5 y 7 en https://x.example/a #feliç"]
    first = ["@ana pays 1 000.5 and ٧ at https://x.example/a. #happy"]
    second = ["@ ana pays 1,000.5 and seven at https://x.example #feliç"]
    rows = compute_entity_recall(make_pair(first, second, [["x"]], source=source))
    assert {row.label: (row.count, row.first_score, row.second_score) for row in rows} == {
        "URLs": (1, 100, 0),
        "Hashtags": (1, 0, 100),
        "Mentions": (1, 100, 0),
        "Numbers": (2, 100, 50),
    }


def test_differences_are_tagged_by_word_or_by_ideograph():
    first, second = tag_differences(["The red 我喜欢猫", "the blue 我喜欢狗"], is_cased=False)
    assert [text for tag, text in first if tag] == ["red", "猫"]
    assert [text for tag, text in second if tag] == ["blue", "狗"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aB 中\n\u0301.😀"), min_size=2, max_size=2))
def test_tagging_differences_preserves_the_text(texts):
    assert [
        "".join(text for _, text in runs) for runs in tag_differences(texts, is_cased=True)
    ] == texts


def test_the_edit_script_targets_the_closest_reference():
    script = compute_edit_script(list("bcdax"), {0: list("zzzzz"), 1: list("abcdy")})
    assert (script.reference_index, script.edit_count, script.shift_count) == (1, 2, 1)
    assert script.runs == [("shift", "a"), ("", "b c d"), ("delete", "x"), ("insert", "y")]


def test_fragments_escape_user_text_and_have_no_script_or_inline_style():
    markup = '"><img src=x style=y><script>z</script>'
    texts = [markup, "plain"]
    pair = make_pair(texts, texts[::-1], [texts], source=texts, labels=texts, names=(markup,) * 2)
    for fragment in (report.render_summary(pair), report.render_segments(pair, [0, 1])):
        tree = html.fromstring(str(fragment))
        assert markup in tree.text_content()
        assert not tree.xpath("//img | //script | //style | //*[@style]")
    assert "<img" not in render_standalone_report([(pair, [])] * 2, markup)


@pytest.mark.parametrize(("output", "reference"), [("", "a"), ("a", ""), ("", "")])
def test_empty_segments_render(output, reference):
    pair = make_pair([output], [""], [[reference], [""]])
    assert "Segment 1" in render_standalone_report([(pair, [])], "")
    assert "No segment matches" in report.render_segments(pair, [])


def test_text_direction_follows_the_majority_of_letters():
    texts = ["@ana مرحبا بكم في المدينة"]
    pair = make_pair(texts, texts, [texts], source=["سلام is how they greet you"])
    tree = html.fromstring(str(report.render_segments(pair, [0])))
    assert tree.xpath("//*[@class='text']/@dir") == ["ltr", "rtl", "rtl", "rtl"]


def test_japanese_is_analysed_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipadic", None)
    pair = make_pair(["東京大学"], ["京都大学"], [["東京大学"]], metric="chrf", lang="ja")
    assert words.find_salient_ngrams(pair)[0] == ([words.SalientNgram("東", 1, 0)], [])
