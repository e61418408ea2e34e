"""The feature names in weight vector order, and their default weights.

`weights.json` in a model directory stores these names.
"""

import numpy as np

ORIENTATIONS = ("monotone", "swap", "skip", "return")
MONOTONE, SWAP, SKIP, RETURN = range(len(ORIENTATIONS))

_TABLE_WEIGHTS = {
    "target given source": 0.3,
    "source given target": 0.4,
    "lexical target given source": 0.15,
    "lexical source given target": 0.15,
    "words": 1.0,
    "phrases": 0.2,
    "seen once": 0.0,
    "seen twice or less": -0.2,
    "rarity": 0.0,
    "unlinked source words": 0.0,
    "unlinked target words": 0.0,
    "copied words": 0.0,
    "corpus fit": 0.2,
}
_UNKNOWN_WORD_WEIGHTS = {"guesses": -2.0, "guess chance": 1.1, "respelled": 0.0, "by stem": -1.0}
_PAIR_WEIGHTS = _TABLE_WEIGHTS | _UNKNOWN_WORD_WEIGHTS
_LANGUAGE_MODEL_WEIGHTS = {"word model": 0.35, "class model": 0.25, "bilingual model": 0.1}
_REORDERING_WEIGHTS = {
    **{f"{name} from previous": 0.5 for name in ORIENTATIONS},
    **{f"{name} to next": 0.35 for name in ORIENTATIONS},
    "distortion": -0.1,
}

TABLE_FEATURES, PAIR_FEATURES = tuple(_TABLE_WEIGHTS), tuple(_PAIR_WEIGHTS)
FEATURE_NAMES = (*_PAIR_WEIGHTS, *_LANGUAGE_MODEL_WEIGHTS, *_REORDERING_WEIGHTS)
DEFAULT_WEIGHTS = np.array(
    [*(_PAIR_WEIGHTS | _LANGUAGE_MODEL_WEIGHTS | _REORDERING_WEIGHTS).values()]
)

TABLE_COLUMNS, PAIR_COLUMNS = slice(0, len(_TABLE_WEIGHTS)), slice(0, len(_PAIR_WEIGHTS))
LANGUAGE_MODEL_COLUMNS = slice(PAIR_COLUMNS.stop, PAIR_COLUMNS.stop + len(_LANGUAGE_MODEL_WEIGHTS))
REORDERING_COLUMNS = slice(LANGUAGE_MODEL_COLUMNS.stop, len(FEATURE_NAMES) - 1)
DISTORTION_COLUMN = len(FEATURE_NAMES) - 1
