import pytest

from evaluation.baselines.preprocessing.corpus_report import iterate_report_rows
from evaluation.baselines.preprocessing.pipeline import Pipeline, Preparation
from evaluation.baselines.recipe import check_recipe
from evaluation.direction import Direction
from evaluation.errors import InputError

DIRECTION = Direction("es", "ca")
CORPUS = (
    ["Dice “sí” q el para-sol.", "Ella dice sí.", "caza talentos", "caza talentos"],
    ["Diu «sí» l’home.", "Ella diu sí.", "caça talents", "caça talents"],
)
LINE = "Dice “q” para-sol cazatalentos"


def ignore_progress(fraction, stage):
    pass


def run_preparation(corpora=(CORPUS,), dev=None, **recipe):
    preparation = Preparation(DIRECTION, check_recipe(recipe), corpora, dev)
    list(preparation.run(ignore_progress))
    return preparation


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ({}, 'dice "￭ q ￭" para ￭-￭ sol cazatalentos'),
        ({"normalize_punctuation": False}, "dice “￭ q ￭” para ￭-￭ sol cazatalentos"),
        ({"tokenize": False}, 'dice "q" para-sol cazatalentos'),
        ({"split_hyphens": False}, 'dice "￭ q ￭" para-sol cazatalentos'),
        ({"truecase": False}, 'Dice "￭ q ￭" para ￭-￭ sol cazatalentos'),
        ({"informal": {}}, 'dice "￭ que ￭" para ￭-￭ sol cazatalentos'),
        ({"informal": {}, "tokenize": False}, 'dice "que" para-sol cazatalentos'),
        ({"compounds": {}}, 'dice "￭ q ￭" para ￭-￭ sol caza talentos'),
        ({"morfessor": {"side": "source"}}, 'dice "￭ q ￭" para ￭-￭ sol caza ￭talentos'),
        ({"morfessor": {"side": "target"}}, 'dice "￭ q ￭" para ￭-￭ sol cazatalentos'),
    ],
)
def test_saved_pipeline_preserves_each_setting(tmp_path, recipe, expected):
    run_preparation(**recipe).pipeline.save(tmp_path)
    assert Pipeline.load(tmp_path).sides[0].preprocess_lines([LINE]) == [expected.split()]


def test_translation_gets_target_typography_and_source_capitalization():
    tokens = ["diu", '"￭', "ca", "￭ça", '￭"', "l'￭", "home"]
    lines = run_preparation().pipeline.translate(
        ["Dice", "dice"], lambda sentences: [tokens, tokens]
    )
    assert lines == ["Diu «caça» l’home", "diu «caça» l’home"]


def test_selection_preserves_pair_alignment_and_corpus_boundaries():
    corpora = [(["a b", "c d"], ["A B", "C D"]), (["e f"], ["E F"]), (["g h"], ["G H"])]
    preparation = run_preparation(corpora, (["c d g h"], ["x"]), selection={"share": 0.5})
    assert preparation.corpora() == [([["c", "d"]], [["C", "D"]]), ([["g", "h"]], [["G", "H"]])]


def test_selection_needs_a_dev_set():
    with pytest.raises(InputError, match="needs a dev set"):
        run_preparation(selection={})


def test_the_report_measures_each_side_before_and_after_each_step():
    recipe = check_recipe({"normalize_punctuation": False, "informal": {}})
    corpus, dev = (["Sí, que sí.", "Sí que no."], ["a b", "b a"]), (["no, q sí"], ["a z"])
    rows = list(iterate_report_rows(DIRECTION, recipe, [corpus], dev, ignore_progress))
    source_rows = [row for row in rows if row.side == "source"]
    assert [(row.after, row.tokens, row.types, round(row.oov_rate)) for row in source_rows] == [
        ("raw", 6, 5, 100),
        ("tokenize", 9, 6, 25),
        ("informal", 9, 6, 0),
        ("truecase", 9, 5, 0),
    ]
    assert source_rows[2].perplexity < source_rows[1].perplexity
    assert [row.after for row in rows if row.side == "target"] == ["raw", "tokenize", "truecase"]
