"""The baseline that runs an external program."""

from pathlib import Path

from evaluation.baselines.base import Training
from evaluation.baselines.recipe import Recipe, check_recipe
from evaluation.baselines.serialization import read_json, write_json
from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.plain import read_lines, write_lines
from evaluation.kinds.translation.baselines.programs import filter_lines

_FILE_NAME = "command.json"


class CommandSystem:
    """Pipes the source through the recipe's `command`."""

    def train(self, training: Training, model: Path) -> None:
        recipe = check_recipe(training.recipe)
        _require_command(recipe)
        write_json(model / _FILE_NAME, recipe.model_dump(include={"command", "time_limit"}))

    def run(self, model: Path, source: File) -> File:
        recipe = read_json(model / _FILE_NAME, Recipe)
        command = _require_command(recipe)
        lines = filter_lines(command, read_lines(source), timeout=recipe.time_limit)
        return File("command.txt", write_lines(lines))


def _require_command(recipe: Recipe) -> list[str]:
    if not recipe.command:
        raise InputError('The recipe must name a program, as in command = ["marian-decoder"].')
    return recipe.command


SYSTEM = CommandSystem()
