"""Parse numbers with a decimal point or a decimal comma."""

import re
from collections.abc import Sequence

from evaluation.errors import InputError

MAX_MAGNITUDE = 1e12
NUMBER = re.compile(r"[-+−]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
NOT_A_NUMBER = re.compile(r"[-+]?(nan|inf|infinity)|#?n/?a|null|none|#[\w/]+[!?]", re.IGNORECASE)
_GROUPED_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")

type Cell = tuple[int, str]  # line number and text


def read_numbers(cells: Sequence[Cell], file_name: str) -> list[str]:
    """Return each cell as the shortest text that `float` reads back exactly."""
    numbers = [repr(_read_number(line_number, text, file_name)) for line_number, text in cells]
    comma_cells = [cell for cell in cells if "," in cell[1]]
    point_cells = [cell for cell in cells if "." in cell[1]]
    if comma_cells and point_cells:
        for line_number, text in min(comma_cells, point_cells, key=len):
            if _GROUPED_THOUSANDS.fullmatch(text):
                raise InputError(
                    f"{file_name} has both commas and points in numbers, so '{text}' "
                    f"on line {line_number} could be thousands. "
                    "Use one decimal mark and no thousands separator."
                )
    return numbers


def _read_number(line_number: int, text: str, file_name: str) -> float:
    if not text:
        raise InputError(f"Line {line_number} of {file_name} has no score.")
    if not NUMBER.fullmatch(text):
        raise InputError(
            f"Line {line_number} of {file_name} has '{text[:40]}' where a number must be."
        )
    number = float(text.replace(",", ".").replace("−", "-"))
    if abs(number) > MAX_MAGNITUDE:
        raise InputError(
            f"Line {line_number} of {file_name} has a score past the limit of ±{MAX_MAGNITUDE:g}."
        )
    return number
