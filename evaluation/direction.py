import re
from dataclasses import dataclass
from typing import Self

from evaluation.errors import InputError

# Script and region subtags start with a capital or a digit, unlike the target language code.
_LANGUAGE_TAG = r"[a-z]{2,3}(?:_[A-Za-z0-9]{2,8}|-[A-Z0-9][A-Za-z0-9]{1,7}){0,3}"
_DIRECTION = re.compile(f"({_LANGUAGE_TAG})(?:-({_LANGUAGE_TAG}))?")


@dataclass(frozen=True)
class Direction:
    """A source and a target language tag. They are equal for a monolingual test set."""

    source: str
    target: str

    @classmethod
    def from_string(cls, text: str) -> Self:
        match = _DIRECTION.fullmatch(text)
        if not match:
            raise InputError(
                f"'{text[:40]}' is not a direction. Write language codes, as in es-ca or en-zh_CN."
            )
        return cls(match[1], match[2] or match[1])
