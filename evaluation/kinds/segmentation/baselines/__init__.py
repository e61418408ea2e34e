"""Reference systems that split words."""

from evaluation.baselines.base import BaselineEntry

BASELINES = {
    "no-split": BaselineEntry(
        "No split", f"{__name__}.segmenter", "NO_SPLIT", needs_training=False
    ),
    "morfessor": BaselineEntry("Morfessor", f"{__name__}.morphs", "UNSUPERVISED"),
    "morfessor-semi": BaselineEntry(
        "Semi-supervised Morfessor", f"{__name__}.morphs", "SEMI_SUPERVISED"
    ),
    "morfessor+": BaselineEntry("Morfessor+", f"{__name__}.morphs", "PLUS"),
    "compounds": BaselineEntry("Compound splitter", f"{__name__}.compounds"),
    "supervised": BaselineEntry("Supervised segmenter", f"{__name__}.supervised"),
}
