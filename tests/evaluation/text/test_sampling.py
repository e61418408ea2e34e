import pytest

from evaluation.text.sampling import sample_evenly


@pytest.mark.parametrize("item_count", [0, 1, 2, 6, 100])
def test_short_sequence_is_sampled_completely(item_count):
    assert sorted(sample_evenly(range(item_count), 100)) == list(range(item_count))


@pytest.mark.parametrize("item_count", [998, 1000, 1997, 2000])
def test_small_sample_covers_every_decile_and_both_parities(item_count):
    sample = sample_evenly(range(item_count), 25)
    assert {10 * index // item_count for index in sample} == set(range(10))
    assert {index % 2 for index in sample} == {0, 1}
