"""The text and statistics behind a comparison of two rows."""

from django.shortcuts import get_object_or_404

from evaluation.diagnostics.pair import SystemPair
from evaluation.significance import pairwise_p, resample
from podium.leaderboards.board import Board, BoardRow


def load_pair(board: Board, first_row: BoardRow, second_row: BoardRow) -> SystemPair:
    source, version = board.test_set.source, board.test_set.active_scoring_version
    first_result, second_result = (
        get_object_or_404(version.results, submission=row.id) for row in (first_row, second_row)
    )
    return SystemPair(
        source=source.select_scored(),
        references=[
            source.filter_scored(segments)
            for segments in version.load_cleaned_references().values()
        ],
        lang=board.test_set.lang,
        cased=version.cased,
        names=(first_row.label, second_row.label),
        outputs=(
            source.filter_scored(first_result.load_cleaned_segments()),
            source.filter_scored(second_result.load_cleaned_segments()),
        ),
        metric=board.metric,
        statistics=(
            first_result.load_statistics(0, board.metric.name),
            second_result.load_statistics(0, board.metric.name),
        ),
    )


def compute_p_value(pair: SystemPair) -> float:
    scores = [pair.metric.score(statistics) for statistics in pair.statistics]
    samples = [resample(pair.metric, statistics) for statistics in pair.statistics]
    return float(pairwise_p(scores, samples, segments=len(pair.source.segments))[0, 1])
