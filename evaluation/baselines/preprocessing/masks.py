"""Mask URLs, addresses, hashtags and mentions, so that a system does not translate them."""

import re
from itertools import count

import regex

from evaluation.text.entities import ENTITY_REGEX

# A mask is an alphabetic pseudo-word, which systems copy like any unknown word.
_DIGITS_TO_LETTERS = str.maketrans("0123456789", "abcdefghij")
_MASK = re.compile("Xq[a-j]+qx", re.IGNORECASE)


def mask_line(line: str, *, include_numbers: bool = False) -> str:
    return _mask_entities(line, include_numbers)[0]


def unmask_line(translation: str, source: str, *, include_numbers: bool = False) -> str:
    """Restore the entities of `source`. Those whose mask is not in `translation` are appended."""
    entities_by_mask = _mask_entities(source, include_numbers)[1]
    output_masks = {mask.capitalize() for mask in _MASK.findall(translation)}
    unmasked = _MASK.sub(
        lambda match: entities_by_mask.get(match[0].capitalize(), match[0]), translation
    )
    dropped = [entity for mask, entity in entities_by_mask.items() if mask not in output_masks]
    return " ".join([unmasked, *dropped])


def _mask_entities(line: str, include_numbers: bool) -> tuple[str, dict[str, str]]:
    existing_masks = {mask.capitalize() for mask in _MASK.findall(line)}
    candidate_masks = (f"Xq{str(index).translate(_DIGITS_TO_LETTERS)}qx" for index in count())
    entities_by_mask = {}

    def replace_entity(match: regex.Match[str]) -> str:
        if match.lastgroup == "emoji" or (match.lastgroup == "number" and not include_numbers):
            return match[0]
        mask = next(mask for mask in candidate_masks if mask not in existing_masks)
        entities_by_mask[mask] = match[0]
        return mask

    return ENTITY_REGEX.sub(replace_entity, line), entities_by_mask
