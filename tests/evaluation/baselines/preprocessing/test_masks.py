from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.preprocessing.masks import mask_line, unmask_line

SOURCE = "@ana mira #casa 12"


def test_numbers_are_masked_only_with_include_numbers():
    assert mask_line(SOURCE) == "Xqaqx mira Xqbqx 12"
    assert mask_line(SOURCE, include_numbers=True) == "Xqaqx mira Xqbqx Xqcqx"


def test_a_system_may_move_recase_or_drop_a_mask():
    assert unmask_line("XQBQX look xqaqx", SOURCE) == "#casa look @ana"
    assert unmask_line("look Xqbqx", SOURCE) == "look #casa @ana"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["@a", "#b", "Xqaqx", "www.c.org", "1", "x", "Xq", " ", "."])))
def test_unmasking_inverts_masking(substrings):
    line = "".join(substrings)
    assert unmask_line(mask_line(line, include_numbers=True), line, include_numbers=True) == line
