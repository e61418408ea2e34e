"""Format variants of sources, labels and predictions."""

from contextlib import suppress
from math import isfinite

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.kinds import get_kind

KIND = get_kind("quality-estimation")
PAIRS = 'one\tDas ist "gut\ntwo\tDer Hund bellt laut\nthree\tein Haus\n'
MLQE = (
    "index\toriginal\ttranslation\tscores\tmean\tz_scores\tz_mean\tmodel_scores\n"
    '0\t"one\teins\t[70]\t70\t[0.25]\t0.25\t-0.5\n'
    "1\ttwo\tzwei\t[30]\t30\t[-1.0]\t-1.0\t-0.75\n"
)


def make_file(data, name="run.txt"):
    return File(name, data.encode() if isinstance(data, str) else data)


def read_corpus(source, *labels):
    return KIND.read_corpus(
        "en-de", source and make_file(source), [make_file(text, "gold") for text in labels]
    )


SOURCE = read_corpus(PAIRS, "1\n2\n3\n").source


def read_segments(data):
    return KIND.read_outputs(make_file(data), [SOURCE])[0].segments


@pytest.mark.parametrize(
    "data",
    [
        "0.5\n-1.25\n2\n",
        "0,5\n-1,25\n2\n",
        "\ufeff.5\r\n−1.25\r\n2e0\r\n\r\n",
        "0.5\n-1.25\n2".encode("utf-16"),
        "score\n0.5\n-1.25\n2\n",
        "svr\t1\t0.5\t2\nsvr\t2\t-1.25\t3\nsvr\t3\t2\t1\n",
        "svr\t3\t2\nsvr\t1\t0,5\nsvr\t2\t-1,25\n",
        "en-de\tsvr\t0\t0.5\nen-de\tsvr\t1\t-1.25\nen-de\tsvr\t2\t2\n",
        "1048576\n5000\nen-de\tsvr\t0\t0.5\nen-de\tsvr\t1\t-1.25\nen-de\tsvr\t2\t2\n",
        'id,score\n1,"0,5"\n2,-1.25\n3,2\n',
        "My run\n\nscore;id\n0,5;1\n-1,25;2\n2;3\n",
        ",prediction\n0.0,0.5\n1.0,-1.25\n2.0,2\n",
    ],
)
def test_format_variants_give_the_same_scores(data):
    assert read_segments(data) == ["0.5", "-1.25", "2.0"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("1\nNaN\n3\n", "Line 2 of run.txt has 'NaN'"),
        ("nan\n2\n3\n", "Line 1 of run.txt has 'nan'"),
        ("1\n2\ninf\n", "Line 3 of run.txt has 'inf'"),
        ("1\n\n3\n", "Line 2 of run.txt has no score"),
        ("1\n2\n", "row 3 is missing"),
        ("1\n2\n3\n4\n", "4 scores for 3 segments"),
        ("a\t1\t0.5\na\t3\t0.5\n", "no row for segment 2"),
        ("a\t1\t0.5\na\t1\t0.5\na\t2\t1\n", "segment 1 a second time"),
        ("ro-en\ta\t0\t1\nro-en\ta\t1\t2\nro-en\ta\t2\t3\n", "is for 'ro-en', not for en-de"),
        ("1,000\n2.5\n3.5\n", "could be thousands"),
        ("1e400\n2\n3\n", "past the limit"),
        ("id\n1\n2\n3\n", "no column of scores"),
        ("", "is empty"),
    ],
)
def test_invalid_predictions_are_rejected_with_the_reason(data, message):
    with pytest.raises(InputError, match=message):
        read_segments(data)


def test_one_file_may_contain_several_directions():
    other_source = KIND.read_corpus("ro-en", make_file("unu\tone\n"), []).source
    data = "ro-en\ta\t0\t9\n" + "".join(f"en-de\ta\t{index}\t{index}\n" for index in range(3))
    outputs = KIND.read_outputs(make_file(data), [SOURCE, other_source])
    assert {output.direction: len(output.segments) for output in outputs} == {
        "ro-en": 1,
        "en-de": 3,
    }


def test_a_constant_prediction_is_noted():
    assert [note.code for note in KIND.check(read_segments("1\n1.0\n1\n"), SOURCE)] == ["constant"]
    assert KIND.check(read_segments("1\n2\n1\n"), SOURCE) == []


def test_a_labelled_table_is_published_without_its_labels():
    test_set = read_corpus(MLQE)
    assert list(test_set.references.values()) == [["0.25", "-1.0"]]
    published = KIND.write_source(test_set.source, "text").data.decode()
    assert published == 'source\ttranslation\tmodel_score\n"one\teins\t-0.5\ntwo\tzwei\t-0.75\n'
    assert read_corpus(published).source == test_set.source


def test_hter_is_computed_from_post_edits_and_is_at_most_one():
    post_edits = 'das ist "gut\nDer Hund bellt leise\nVilla\n'
    assert read_corpus(PAIRS, post_edits).references == {"gold": ["0.0", "0.25", "1.0"]}


@pytest.mark.parametrize(
    ("source", "labels", "message"),
    [
        ("one\teins\t0.5\n", "1\n", "name the columns in a header"),
        (None, "Das ist gut\n", "give a source file"),
        (PAIRS, "Das ist gut\n", "1 post-edits for 3 translations"),
        ("one\teins\ntwo\tdrei\n", MLQE, "Row 2 of gold has another translation"),
        (None, "source,translation,label\none,eins,1\n", "needs tabs"),
    ],
)
def test_an_invalid_test_set_is_rejected(source, labels, message):
    with pytest.raises(InputError, match=message):
        read_corpus(source, labels)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from([*'012.,;- "\t\n\n\n', "score", "id", "lp", "en-de", "nan", "²"])).map(
        "".join
    )
)
def test_any_text_is_rejected_or_gives_a_number_for_each_segment(text):
    with suppress(InputError):
        assert [isfinite(float(score)) for score in read_segments(text)] == [True] * 3
    with suppress(InputError):
        test_set = read_corpus(None, text)
        assert len(test_set.references["gold"]) == len(test_set.source.segments)
