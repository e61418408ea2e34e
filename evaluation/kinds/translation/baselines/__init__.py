"""The translation baselines."""

from evaluation.baselines.base import BaselineEntry
from evaluation.kinds.translation.baselines.apertium_modes import get_unavailable_reason

BASELINES = {
    "copy": BaselineEntry(
        "Copy of the source", f"{__name__}.copy", needs_training=False, is_combinable=False
    ),
    "apertium": BaselineEntry(
        "Apertium",
        f"{__name__}.apertium",
        needs_training=False,
        get_unavailable_reason=get_unavailable_reason,
    ),
    "phrase": BaselineEntry("Phrase-based SMT", f"{__name__}.phrase"),
    "phrase+morfessor": BaselineEntry(
        "Phrase-based SMT on Morfessor's morphs", f"{__name__}.phrase", "WITH_MORFESSOR"
    ),
    "command": BaselineEntry(
        "An outside program", f"{__name__}.command", needs_training=False, runs_program=True
    ),
}
