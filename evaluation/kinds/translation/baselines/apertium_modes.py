"""Which of Apertium's pairs, or "modes", this machine can run."""

import os
import re
import shutil
from itertools import product
from pathlib import Path

from evaluation.direction import Direction

# Debian's pairs do not always depend on the packages that provide their tools.
_DEBIAN_PACKAGES = {
    "cg-proc": "cg3",
    "lrx-proc": "apertium-lex-tools",
    "lsx-proc": "apertium-separable",
}


def list_installed_modes() -> dict[str, Path]:
    program = shutil.which("apertium")
    if program is None:
        return {}
    default_directory = Path(program).resolve().parent.parent / "share" / "apertium"
    modes_directory = Path(os.environ.get("APERTIUM_DATADIR", default_directory)) / "modes"
    return {path.stem: path for path in sorted(modes_directory.glob("*.mode"))}


def find_mode(direction: Direction) -> Path | None:
    modes = list_installed_modes()
    names = map(
        "-".join,
        product(_list_language_codes(direction.source), _list_language_codes(direction.target)),
    )
    return next((modes[name] for name in names if name in modes), None)


def get_unavailable_reason(direction: Direction) -> str | None:
    if shutil.which("apertium") is None:
        return "Apertium is not installed. On Debian, install the package apertium and a pair."
    mode = find_mode(direction)
    if mode is None:
        pairs = ", ".join(name for name in list_installed_modes() if "_" not in name) or "none"
        return (
            f"Apertium has no pair for {direction.source}-{direction.target} here. "
            f"Installed pairs: {pairs}."
        )
    # Without one of its tools, Apertium prints nothing and may still report success.
    for tool in re.findall(r"(?:^|\|)\s*([\w./-]+)", mode.read_text(encoding="utf-8")):
        if shutil.which(tool) is None:
            hint = (
                f" On Debian, install {_DEBIAN_PACKAGES[tool]}." if tool in _DEBIAN_PACKAGES else ""
            )
            return f"Apertium's {mode.stem} needs {Path(tool).name}, which is not installed.{hint}"
    return None


def _list_language_codes(tag: str) -> list[str]:
    """Return the candidate codes for `tag`: old pairs use two letters, new ones three."""
    import langcodes  # slow to load, and no other baseline needs it

    code, *variants = re.split("[-_]", tag)
    try:
        language = langcodes.Language.get(code)
        codes = [str(language.language), language.to_alpha3()]
    except LookupError:
        codes = [code]
    return ["_".join([code, *variants]) for code in codes] + codes
