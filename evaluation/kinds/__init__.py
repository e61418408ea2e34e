"""The registry of kinds. A kind's package has `kind.KIND` and `baselines.BASELINES`.

Both are imported on first use, so that a command loads only the kind that it needs.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from evaluation.baselines.base import BaselineEntry
from evaluation.errors import InputError

if TYPE_CHECKING:
    from evaluation.kinds.base import Kind

DEFAULT_KIND = "translation"
KIND_PACKAGES = {
    "translation": "evaluation.kinds.translation",
    "segmentation": "evaluation.kinds.segmentation",
    "quality-estimation": "evaluation.kinds.quality_estimation",
}


def get_kind(name: str) -> Kind:
    return import_module(f"{_get_package(name)}.kind").KIND


def get_baselines(kind_name: str) -> Mapping[str, BaselineEntry]:
    return import_module(f"{_get_package(kind_name)}.baselines").BASELINES


def get_baseline(kind_name: str, system: str) -> BaselineEntry:
    if system not in (baselines := get_baselines(kind_name)):
        raise InputError(
            f"Unknown {kind_name} baseline '{system[:40]}'. Choose from {', '.join(baselines)}."
        )
    return baselines[system]


def _get_package(name: str) -> str:
    if name not in KIND_PACKAGES:
        raise InputError(f"Unknown kind '{name[:40]}'. Choose from {', '.join(KIND_PACKAGES)}.")
    return KIND_PACKAGES[name]
