"""The accepted header names of each column, in order of precedence."""

import re
from collections.abc import Sequence

from evaluation.kinds.tabular import unquote_cell

SOURCE = ("source", "original", "src")
TRANSLATION = ("translation", "mt", "target", "tgt")
MODEL_SCORE = ("model_score", "model_scores")
POST_EDIT = ("post_edit", "postedit", "pe")
LABEL = ("label", "z_mean", "zmean", "hter", "score", "mean")
PREDICTION = ("prediction", "predictions", "pred", "segment_score", *LABEL)
SEGMENT_NUMBER = ("index", "id", "segment", "segment_number", "segment_id", "seg_id", "segid", "")
LANGUAGE_PAIR = ("language_pair", "lp", "direction")


def find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    keys = [re.sub(r"[ -]", "_", unquote_cell(cell.strip()).lower()) for cell in header]
    return next((keys.index(name) for name in names if name in keys), None)
