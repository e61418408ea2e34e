"""Reference systems that predict a score for each translation."""

from evaluation.baselines.base import BaselineEntry

BASELINES = {
    "mean": BaselineEntry("Mean of the training labels", f"{__name__}.mean"),
    "svr": BaselineEntry("Support-vector regression", f"{__name__}.svr"),
    "svr-black-box": BaselineEntry(
        "Support-vector regression without the MT system's scores", f"{__name__}.svr", "BLACK_BOX"
    ),
}
