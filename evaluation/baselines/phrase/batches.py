"""Splitting and batching of input lines, which bounds the decoder's memory."""

from collections.abc import Iterator, Sequence

from evaluation.baselines.phrase.search import MAX_SENTENCE_LENGTH
from evaluation.baselines.tokenized.vocabulary import Sentences

_BATCH_WORD_COUNT = 20_000
_SENTENCE_ENDS = tuple(".?!…。؟।")


def iterate_batches(sentences: Sentences) -> Iterator[tuple[list[int], list[Sequence[str]]]]:
    """Yield batches of chunks, each as the chunks' indices in `sentences` and the chunks."""
    rows, chunks, word_count = [], [], 0
    for row, sentence in enumerate(sentences):
        for chunk in _split_line(sentence):
            rows.append(row)
            chunks.append(chunk)
            word_count += len(chunk)
            if word_count >= _BATCH_WORD_COUNT:
                yield rows, chunks
                rows, chunks, word_count = [], [], 0
    if rows:
        yield rows, chunks


def _split_line(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """Split `words` into chunks of at most MAX_SENTENCE_LENGTH, at sentence ends if possible."""
    start = 0
    while start < len(words):
        end = start + MAX_SENTENCE_LENGTH
        if end < len(words):
            split_indices = range(end, start, -1)
            end = next(
                (index for index in split_indices if words[index - 1].endswith(_SENTENCE_ENDS)), end
            )
        yield words[start:end]
        start = end
