from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.tokenized.ngrams import ABSENT, find_ngrams, index_ngrams
from evaluation.tokens import Tokens

texts = st.lists(st.lists(st.integers(0, 2), max_size=6), max_size=5)


def list_ngrams_by_position(text, length):
    ngrams = (tuple(row[i : i + length]) for row in text for i in range(len(row)))
    return [ngram if len(ngram) == length else None for ngram in ngrams]


@settings(derandomize=True, deadline=None)
@given(texts, texts)
def test_an_ngram_id_is_its_rank_in_the_indexed_text(indexed_text, query_text):
    levels = list(index_ngrams(Tokens.from_ids(indexed_text), 3, 4))
    query_ids = list(find_ngrams(Tokens.from_ids(query_text), 3, [keys for keys, _ in levels]))
    for length in (2, 3, 4):
        distinct = sorted(set(list_ngrams_by_position(indexed_text, length)) - {None})
        ranks = {ngram: rank for rank, ngram in enumerate(distinct)}
        for text, ngram_ids in (
            (indexed_text, levels[length - 1][1]),
            (query_text, query_ids[length - 1]),
        ):
            expected = [ranks.get(ngram, ABSENT) for ngram in list_ngrams_by_position(text, length)]
            assert ngram_ids.tolist() == expected
