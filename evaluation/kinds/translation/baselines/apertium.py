"""The rule-based baseline."""

from dataclasses import dataclass
from pathlib import Path

from evaluation.baselines.base import Training
from evaluation.baselines.preprocessing.informal import expand_informal_lines, load_informal_rules
from evaluation.baselines.preprocessing.masks import mask_line, unmask_line
from evaluation.baselines.recipe import check_recipe
from evaluation.baselines.serialization import read_json, write_json
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.formats.plain import read_lines, write_lines
from evaluation.kinds.translation.baselines.apertium_modes import find_mode, get_unavailable_reason
from evaluation.kinds.translation.baselines.programs import filter_lines

_FILE_NAME = "apertium.json"
_TIMEOUT_SECONDS = 3600


@dataclass(frozen=True)
class _ApertiumSettings:
    """The field names are keys in model files."""

    direction: Direction
    rules: dict[str, str]
    pass_through: bool


class ApertiumSystem:
    """Translates with the installed Apertium pairs."""

    def train(self, training: Training, model: Path) -> None:
        _require_mode(training.direction)
        recipe, lang = check_recipe(training.recipe), training.direction.source
        rules = load_informal_rules(recipe.informal, lang) if recipe.informal else {}
        settings = _ApertiumSettings(training.direction, rules, recipe.pass_through)
        write_json(model / _FILE_NAME, settings)

    def run(self, model: Path, source: File) -> File:
        settings = read_json(model / _FILE_NAME, _ApertiumSettings)
        mode = _require_mode(settings.direction)
        lines = read_lines(source)
        if settings.rules:
            lines = expand_informal_lines(lines, settings.rules)
        if settings.pass_through:
            translations = _translate_lines(list(map(mask_line, lines)), mode)
            lines = list(map(unmask_line, translations, lines, strict=True))
        else:
            lines = _translate_lines(lines, mode)
        return File("apertium.txt", write_lines(lines))


def _require_mode(direction: Direction) -> Path:
    mode = find_mode(direction)
    if (reason := get_unavailable_reason(direction)) or mode is None:
        raise InputError(reason)
    return mode


def _translate_lines(lines: list[str], mode: Path) -> list[str]:
    # Apertium moves words across a single line break, but not across a blank line.
    # It treats U+FFFF as the end of its input.
    texts = (" ".join(line.replace("\uffff", "\ufffd").split()) for line in lines)
    input_lines = [part for text in texts if text for part in (text, "")]
    command = ["apertium", "-d", str(mode.parent.parent), "-u", "-f", "txt", mode.stem]
    translations = iter(filter_lines(command, input_lines, timeout=_TIMEOUT_SECONDS)[::2])
    return [" ".join(next(translations).split()) if line.strip() else "" for line in lines]


SYSTEM = ApertiumSystem()
