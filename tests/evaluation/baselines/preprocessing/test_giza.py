from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.preprocessing.giza import read_lexicon
from evaluation.corpus import File
from evaluation.errors import InputError

HEADER = "# Sentence pair (1) source length 2 target length 3 alignment score : 0.01\n"
A3 = HEADER + "the action plan \nNULL ({ }) Der ({ 1 }) Aktionsplan ({ 2 3 }) \n"


@pytest.mark.parametrize("data", [A3.encode(), (A3 + "\n").replace("\n", "\r\n").encode("utf-16")])
def test_links_become_probabilities(data):
    lexicon = read_lexicon(File("a.A3", data), {"der"})
    assert lexicon == {"der": {"the": 1.0}, "aktionsplan": {"action": 0.5, "plan": 0.5}}


def test_file_of_either_direction_is_accepted():
    assert read_lexicon(File("a.A3", A3.encode()), {"the"})["plan"] == {"aktionsplan": 1.0}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no aligned words"),
        ("0-0 1-1\n", "line 1 should start with"),
        (HEADER + "the\n", "line 3 should read like"),
        (A3.replace("2 3", "2 4"), "line 3 links word 4 of 3"),
    ],
)
def test_format_error_reports_line_number(text, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(File("a.A3", text.encode()), set())


@settings(derandomize=True, deadline=None)
@given(st.integers(0, len(A3)), st.integers(0, 5), st.text("({}) 019a\n", max_size=4))
def test_corrupted_file_is_parsed_or_raises_input_error(start, length, patch):
    with suppress(InputError):
        lexicon = read_lexicon(File("a", (A3[:start] + patch + A3[start + length :]).encode()), ())
        assert all(
            sum(probabilities.values()) == pytest.approx(1) for probabilities in lexicon.values()
        )
