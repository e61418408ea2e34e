"""Format variants of word lists, gold files and outputs."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.kinds import get_kind

KIND = get_kind("segmentation")
GOLD = "cats\tcat @@s\t100\ncafés\tcafé @@s\t100\ndog\tdog\t000\n"
SEGMENTS = ["cats\tcat @@s", "cafés\tcafé @@s", "dog\tdog"]


def read_corpus(gold=GOLD):
    return KIND.read_corpus("en", None, [File("gold.tsv", gold.encode())])


def read_segments(data, gold=GOLD):
    file = File("run.tsv", data.encode() if isinstance(data, str) else data)
    return KIND.read_outputs(file, [read_corpus(gold).source])[0].segments


@pytest.mark.parametrize(
    "data",
    [
        GOLD,
        "dog\tdog\ncafés\tcafé @@s\ncats\tcat @@s",
        "\ufeff" + GOLD.replace("\n", "\r\n") + "\r\n\r\n",
        GOLD.encode("utf-16"),
        gzip.compress(GOLD.encode()),
        GOLD.replace("é", "e\u0301"),
        "word\tsegments\n" + GOLD,
        '"cats"\t"cat @@s"\n"cafés"\t"café\u00a0@@s"\n"dog"\t"dog"\n',
        "cat @@s\ncafé @@s\ndog\n",
        GOLD + "dog\tdog\n",
    ],
)
def test_format_variants_give_the_same_answers(data):
    assert read_segments(data) == SEGMENTS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("cats\tcat s\ndog\tdog\n", "no row for 'cafés'"),
        (GOLD + "birds\tbird s\n", "Line 4 of run.tsv is for 'birds'"),
        (GOLD + "dog\tdo g\n", "differing answers for 'dog'"),
        ("cats,cat s\ncafés,café s\ndog,dog\n", "needs a tab"),
        ("cat s\tcats\ncafé s\tcafés\ndog\tdog\n", "Swap its columns"),
        ("cat s\ndog\n", "2 answers for 3 words"),
        ("\n\n", "is empty"),
        (GOLD.replace("cat @@s", "c" * 1001), "limit of 1,000 characters"),
    ],
)
def test_an_invalid_output_is_rejected(data, message):
    with pytest.raises(InputError, match=message):
        read_segments(data)


@pytest.mark.parametrize(
    ("data", "codes"),
    [
        (GOLD, []),
        ("cats\ncafés\ndog\n", ["unsplit"]),
        ("dog\ncat s\ncafé s\n", ["unlike-words"]),
        (GOLD.replace("cat @@s", "cat  s"), ["empty-morphs"]),
        ("a\ta\nbs\tb s\nc\tc\n", ["other-words"]),
    ],
)
def test_likely_mistakes_are_noted(data, codes):
    assert [note.code for note in KIND.check(read_segments(data), read_corpus().source)] == codes


@pytest.mark.parametrize(
    "gold",
    [
        "augenlid\tauge lid\naugenlid\taugen lid\n",
        "augenlid\tauge lid, augen lid\n",
        "augenlid ||| # auge lid\naugenlid |||  # augen lid\n",
        "augenlid ||| ((('#',0,1),),(('auge',0,1),('augen',0,1),),(('lid',0,1),),)\n",
    ],
)
def test_a_word_may_have_several_gold_answers(gold):
    assert read_corpus(gold).references == {"gold": ["augenlid\tauge lid\taugen lid"]}


def test_a_lattice_with_too_many_paths_is_rejected():
    lattice = "((('#',0,1),)," + "(('a',0,1),('b',0,1),)," * 40 + ")"
    with pytest.raises(InputError, match="limit of 100 answers"):
        read_corpus(f"word ||| {lattice}")


def test_running_text_keeps_every_token():
    assert read_corpus("a\ta\nbs\tb s\n\na\ta\n").source.segments == ["a", "bs", "a"]


def test_the_source_contains_no_answer():
    assert KIND.write_source(read_corpus().source, "text").data.decode() == "cats\ncafés\ndog\n"


@pytest.mark.parametrize("gold", ["cats cat @@s\n", "cats,cat s\n", "cats ||| cat s\n"])
def test_gold_without_tabs_is_rejected_as_a_word_list(gold):
    with pytest.raises(InputError, match="tab"):
        KIND.read_corpus("en", File("gold.tsv", gold.encode()), [])


def test_written_references_read_back():
    test_set = read_corpus(GOLD + "dog\tdo g\n")
    written = KIND.write_output(test_set.references["gold"], test_set.source)
    assert KIND.read_references(written, test_set.source) == {"en": test_set.references["gold"]}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(["a", "s", " ", " @@", "\t", "\n", ", ", '"', " ||| ", "((('#',0,1),),"])
    ).map("".join)
)
def test_any_gold_is_rejected_or_gives_scores_in_range(text):
    with suppress(InputError):
        references = list(read_corpus(text).references.values())
        scorer = KIND.scorer(references, "en", ["f1"], cased=False)
        assert 0 <= scorer.score(read_segments(text, text))["f1"].score <= 100
