"""The intake cases of `podium score`, run through the form and the API."""

import csv
import html
from itertools import pairwise
from pathlib import Path

import pytest

from evaluation.corpus import File
from evaluation.kinds import get_kind
from podium.campaigns.test_sets import create_test_set, store_test_set
from podium.submissions.models import Submission
from tests.support.clients import attach_file, drain_jobs, read_body

CASES_DIRECTORY = Path(__file__).parents[2] / "intake"
CASES = list(
    csv.DictReader((CASES_DIRECTORY / "cases.tsv").read_text().splitlines(), delimiter="\t")
)


def replace_test_set(phase, arguments):
    tokens = arguments.split()

    def read_option_files(option):
        names = [value for key, value in pairwise(tokens) if key == option]
        return [File(name, (CASES_DIRECTORY / name).read_bytes()) for name in names]

    direction = "en-zh_CN" if "zh-CN" in tokens else "es-ca"
    source = next(iter(read_option_files("--source")), None)
    corpus = get_kind("translation").read_corpus(direction, source, read_option_files("--ref"))
    phase.test_sets.all().delete()
    reference_files = read_option_files("--ref")
    stored = store_test_set(
        "translation",
        corpus.source,
        corpus.references,
        source_file=source or reference_files[0],
        reference_files=reference_files,
    )
    create_test_set(phase=phase, stored=stored)


@pytest.mark.parametrize("interface", ["form", "api"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_an_upload_has_the_expected_outcome(owner, phase, case, interface):
    replace_test_set(phase, case["arguments"])
    data = (CASES_DIRECTORY / case["file"]).read_bytes()
    if interface == "form":
        response = owner.post_form("upload/", file=attach_file(data, case["file"]))
    else:
        response = owner.upload(data, case["file"], confirm=False)
    drain_jobs()
    if case["outcome"] == "scores":
        scores = Submission.objects.get().results.get().scores
        actual = " ".join(f"{name}={scores[name]:.4f}" for name in ("bleu", "ter", "chrf"))
        assert actual == case["expected"]
    else:
        assert (response.status_code == 400) == (case["outcome"] == "refused")
        assert case["expected"] in html.unescape(read_body(response))
        assert owner.get_remaining_quota() == 3
