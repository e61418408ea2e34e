"""The contract that the platform relies on, checked for every kind in `KIND_PACKAGES`.

A kind without a row factory in tests/support/synthetic.py fails these tests with a `KeyError`.
"""

import json
import math
import random
from dataclasses import asdict

import numpy as np
import pytest

from evaluation.combination.combiner import Combiner
from evaluation.corpus import File
from evaluation.diagnostics import report, similarity
from evaluation.diagnostics.pair import SystemPair
from evaluation.errors import InputError
from evaluation.exposure.fingerprints import ReferenceFingerprint, build_index, search_index
from evaluation.formats.plain import write_lines
from evaluation.kinds import KIND_PACKAGES, get_baselines, get_kind
from evaluation.kinds.base import Kind
from tests.support.synthetic import make_texts

DIRECTION, LANG = "es-ca", "ca"
UNBOUNDED_METRICS = {"nist", "nist-cased"}  # the maximum depends on the reference
REFERENCE_FREE_METRICS = {"morphs"}  # a property of the output, which a wrong output can improve


class SampleTestSet:
    """A random test set of one kind, read from files, with an output that is wrong throughout."""

    def __init__(self, kind_name, seed=0):
        self.kind_name, self.kind = kind_name, get_kind(kind_name)
        self.source_lines, self.reference_lines, wrong_lines = make_texts(
            kind_name, random.Random(seed)
        )
        self.reference_file = File("reference.txt", write_lines(self.reference_lines))
        source_file = File("source.txt", write_lines(self.source_lines))
        corpus = self.kind.read_corpus(DIRECTION, source_file, [self.reference_file])
        self.source = corpus.source
        [self.reference] = corpus.references.values()
        self.wrong_output = self.read_output(File("output.txt", write_lines(wrong_lines)))

    def read_output(self, file):
        [output] = self.kind.read_outputs(file, [self.source])
        assert output.direction == DIRECTION
        return output.segments

    def score_output(self, segments, *, lang=LANG, reference=None):
        """Clean and score `segments` with every metric, as a scoring job does."""
        references = [self.kind.clean_reference(reference or self.reference, lang)]
        scorer = self.kind.scorer(references, lang, list(self.kind.metrics), cased=False)
        return scorer.score(self.kind.clean(segments, lang).segments)

    def list_hidden_cells(self):
        """Return the tab-separated cells of the reference file that the source file lacks."""
        public_cells = {cell for line in self.source_lines for cell in line.split("\t")}
        return {cell for line in self.reference_lines for cell in line.split("\t")} - public_cells

    def measure_exposure(self, file):
        """Return the count of segments and the fraction of the reference that `file` reveals."""
        secrets = self.kind.list_secrets(self.reference, self.source)
        fingerprint = ReferenceFingerprint.from_secrets(secrets)
        index = build_index(self.kind.extract_keys([file], DIRECTION))
        count, fraction, _ = fingerprint.measure_overlap(search_index(index, fingerprint.hashes))
        return count, fraction


@pytest.fixture(scope="module", params=KIND_PACKAGES)
def sample(request):
    return SampleTestSet(request.param)


def test_default_metrics_are_among_the_metrics(sample):
    kind = sample.kind
    assert kind.default_metrics
    assert set(kind.default_metrics) <= set(kind.metrics)
    assert [metric.name for metric in kind.metrics.values()] == list(kind.metrics)
    kind.require(LANG, kind.default_metrics)


def test_every_source_format_reads_back(sample):
    assert "text" in sample.kind.source_formats
    assert len(sample.source.segments) == len(sample.source_lines)
    for format_name in sample.kind.source_formats:
        file = sample.kind.write_source(sample.source, format_name)
        actual = sample.kind.read_corpus(DIRECTION, file, []).source
        assert actual.segments == sample.source.segments, format_name


def test_a_written_output_reads_back_as_an_output_and_as_a_reference(sample):
    for segments in (sample.reference, sample.wrong_output):
        file = sample.kind.write_output(segments, sample.source)
        assert sample.read_output(file) == segments
        assert list(sample.kind.read_references(file, sample.source).values()) == [segments]


def test_the_reference_gets_the_best_score_and_a_wrong_output_a_worse_one(sample):
    best, wrong = map(sample.score_output, (sample.reference, sample.wrong_output))
    for name in sample.kind.metrics.keys() - REFERENCE_FREE_METRICS:
        higher_is_better = sample.kind.metrics[name].higher_is_better
        sign = 1 if higher_is_better else -1
        assert sign * best[name].score > sign * wrong[name].score, name
        if name not in UNBOUNDED_METRICS:
            assert round(best[name].score, 6) in ({1, 100} if higher_is_better else {0}), name


def test_metrics_listed_as_reference_free_ignore_the_reference(sample):
    expected = sample.score_output(sample.wrong_output)
    actual = sample.score_output(sample.wrong_output, reference=sample.wrong_output)
    for name in sample.kind.metrics.keys() & REFERENCE_FREE_METRICS:
        assert actual[name].score == expected[name].score, name


def test_statistics_have_one_row_per_segment_and_reproduce_the_score(sample):
    scores = sample.score_output(sample.reference[:4] + sample.wrong_output[4:])
    assert scores.keys() == sample.kind.metrics.keys()
    for name, result in scores.items():
        assert result.statistics.ndim == 2, name
        assert len(result.statistics) == len(sample.source.segments), name
        assert math.isfinite(result.score), name
        assert sample.kind.metrics[name].score(result.statistics) == result.score, name


def test_every_metric_has_a_signature_that_is_independent_of_the_output(sample):
    first, second = map(sample.score_output, (sample.reference, sample.wrong_output))
    for name in sample.kind.metrics:
        assert first[name].signature, name
        assert first[name].signature == second[name].signature, name


def test_an_unknown_metric_is_rejected(sample):
    metrics = [*sample.kind.default_metrics, "undefined"]
    with pytest.raises(InputError, match="undefined"):
        sample.kind.require(LANG, metrics)
    with pytest.raises(InputError, match="undefined"):
        sample.kind.scorer([sample.reference], LANG, metrics, cased=False)


@pytest.mark.parametrize("end_index", [0, 1, -1])
def test_a_truncated_output_is_rejected(sample, end_index):
    file = sample.kind.write_output(sample.wrong_output, sample.source)
    truncated_data = b"".join(file.data.splitlines(keepends=True)[:end_index])
    with pytest.raises(InputError):
        sample.kind.read_outputs(File(file.name, truncated_data), [sample.source])
    with pytest.raises(InputError):
        sample.score_output(sample.wrong_output[:end_index])


@pytest.mark.parametrize("has_source_file", [True, False])
def test_neither_the_source_nor_its_downloads_contain_the_reference(sample, has_source_file):
    kind, source = sample.kind, sample.source
    if not has_source_file:  # the kind derives the `Source` from the reference file
        source = kind.read_corpus(DIRECTION, None, [sample.reference_file]).source
    files = [
        File("source.json", json.dumps(asdict(source), ensure_ascii=False).encode()),
        File("segments.txt", write_lines(source.segments)),
        *(kind.write_source(source, format_name) for format_name in kind.source_formats),
    ]
    for file in files:
        text = file.data.decode()
        assert not [cell for cell in sample.list_hidden_cells() if cell in text], file.name
        assert sample.measure_exposure(file) == (0, 0), file.name


def test_a_written_reference_is_detected_in_full(sample):
    file = sample.kind.write_output(sample.reference, sample.source)
    hidden_cells = sample.list_hidden_cells()
    assert hidden_cells
    assert all(cell in file.data.decode() for cell in hidden_cells)
    assert sample.measure_exposure(file) == (len(sample.reference), 1)


def test_every_declared_baseline_loads(sample):
    for name, entry in get_baselines(sample.kind_name).items():
        system = entry.load_system()
        assert callable(system.train), name
        assert callable(system.run), name


def check_combination(sample):
    outputs = {"a": sample.reference, "b": sample.wrong_output, "c": sample.reference}
    combined = Combiner.untuned(LANG).combine(outputs)
    file = sample.kind.write_output(combined, sample.source)
    assert sample.read_output(file) == sample.reference


def check_comparison(sample):
    outputs = (sample.wrong_output, sample.reference)
    scores = [sample.score_output(output) for output in outputs]
    for name, metric in sample.kind.metrics.items():
        pair = SystemPair(
            source=sample.source,
            references=[sample.reference],
            lang=LANG,
            cased=False,
            names=("first-system", "second-system"),
            outputs=outputs,
            metric=metric,
            statistics=tuple(score[name].statistics for score in scores),
        )
        assert "second-system" in report.render_summary(pair), name
        assert sample.reference[0] in report.render_segments(pair, [0]), name


def check_detokenization(sample):
    # One tokenized segment is too few for automatic detection, so only `tokenized` can apply.
    first, *others = sample.reference
    segments = [f"{first} .", *others]
    assert sample.kind.clean(segments, LANG).segments == segments
    assert sample.kind.clean(segments, LANG, tokenized=True).segments == [f"{first}.", *others]


def check_segment_scores(sample):
    best, wrong = map(sample.score_output, (sample.reference, sample.wrong_output))
    for name, metric in sample.kind.metrics.items():
        best_scores = metric.score_segments(best[name].statistics)
        wrong_scores = metric.score_segments(wrong[name].statistics)
        assert best_scores.shape == (len(sample.reference),), name
        is_better = np.greater if metric.higher_is_better else np.less
        assert is_better(best_scores, wrong_scores).all(), name


def check_similarity(sample):
    unrelated = SampleTestSet(sample.kind_name, seed=1).wrong_output
    outputs = {"original": sample.wrong_output, "unrelated": unrelated, "copy": sample.wrong_output}
    assert similarity.find_near_duplicates(outputs) == [("original", "copy", 1)]
    outputs = {"unrelated": unrelated, "copy": sample.reference}
    assert similarity.find_reference_copies(outputs, [sample.reference]) == [("copy", 1)]


def check_target_language(sample):
    # Chinese is split into characters; other languages are split at spaces.
    reference = [f"{segment} 今天天气很好" for segment in sample.reference]
    output = [f"{segment} 今天天气不好" for segment in sample.reference]
    default, chinese = (
        sample.score_output(output, lang=lang, reference=reference) for lang in (LANG, "zh")
    )
    changed_metrics = [name for name in default if default[name].score != chinese[name].score]
    assert changed_metrics
    for name in changed_metrics:
        assert default[name].signature != chinese[name].signature, name


CAPABILITY_CHECKS = {
    "supports_combination": check_combination,
    "supports_comparison": check_comparison,
    "supports_detokenization": check_detokenization,
    "supports_segment_scores": check_segment_scores,
    "supports_similarity_check": check_similarity,
    "requires_target_language": check_target_language,
}


def test_every_capability_flag_has_a_check():
    flags = {name for name, value in vars(Kind).items() if isinstance(value, bool)}
    assert flags == CAPABILITY_CHECKS.keys()


@pytest.mark.parametrize(
    ("kind_name", "flag"),
    [
        (kind_name, flag)
        for kind_name in KIND_PACKAGES
        for flag in CAPABILITY_CHECKS
        if getattr(get_kind(kind_name), flag)
    ],
)
def test_a_declared_capability_is_implemented(kind_name, flag):
    CAPABILITY_CHECKS[flag](SampleTestSet(kind_name))
