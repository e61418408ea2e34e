"""A recipe: the settings of a baseline, written in TOML."""

import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from evaluation.errors import InputError

MAX_RECIPE_CHARACTERS = 200_000
_OPERATOR_KEYS = ("command", "time_limit")

Word = Annotated[str, StringConstraints(pattern=r"^\S+$", max_length=100)]
Phrase = Annotated[str, StringConstraints(pattern=r"^[^\n]*\S[^\n]*$", max_length=200)]
Argument = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class InformalSettings(_Settings):
    built_in: bool = True
    rules: dict[Word, Phrase] = {}


class MorfessorSettings(_Settings):
    side: Literal["source", "target", "both"] = "both"
    corpus_weight: float = Field(default=1.0, ge=0.001, le=1000)
    plus: bool = False
    keep_length: int = Field(default=4, ge=0)
    prefixes: list[Word] = ["Al", "ال"]


class CompoundSettings(_Settings):
    method: Literal["frequency", "lexicon", "second-lexicon"] = "frequency"
    fillers: list[Word] = Field(default=["s", "es", "n"], max_length=20)
    min_part: int = Field(default=3, ge=3)
    threshold: float = Field(default=0.01, gt=0, le=1)


class SelectionSettings(_Settings):
    share: float = Field(default=0.5, gt=0, le=1)
    pool_weight: float = Field(default=1.0, ge=0, le=1000)
    order: int = Field(default=3, ge=1, le=5)
    decay_factor: float = Field(default=0.5, gt=0, le=1)
    decay_exponent: float = Field(default=0.0, ge=0, le=10)
    idf_exponent: float = Field(default=1.0, ge=0, le=10)
    ngram_length_exponent: float = Field(default=1.0, ge=-10, le=10)
    sentence_length_exponent: float = Field(default=1.0, ge=0, le=10)


class Recipe(_Settings):
    """A step with its own table is enabled if the table is present, even if it is empty."""

    normalize_punctuation: bool = True
    tokenize: bool = True
    split_hyphens: bool = True
    truecase: bool = True
    pass_through: bool = True
    informal: InformalSettings | None = None
    morfessor: MorfessorSettings | None = None
    compounds: CompoundSettings | None = None
    selection: SelectionSettings | None = None
    command: list[Argument] = []
    time_limit: float = Field(default=3600, gt=0)


def parse_recipe(text: str, *, is_trusted: bool = False) -> dict[str, Any]:
    """Validate `text` and return its settings without defaults.

    `command` and `time_limit` are allowed only with `is_trusted`.
    """
    if len(text) > MAX_RECIPE_CHARACTERS:
        raise InputError(f"A recipe may have up to {MAX_RECIPE_CHARACTERS:,} characters.")
    try:
        settings = tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"The recipe is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError("The recipe is nested too deeply.") from None
    for key in _OPERATOR_KEYS:
        if key in settings and not is_trusted:
            raise InputError(f"Recipe key '{key}': only the site's operator can define a program.")
    check_recipe(settings)
    return settings


def check_recipe(settings: Mapping[str, Any]) -> Recipe:
    """Validate `settings` and fill in the defaults."""
    try:
        return Recipe.model_validate(dict(settings))
    except ValidationError as error:
        raise InputError(_describe_error(error)) from None


def _describe_error(error: ValidationError) -> str:
    first_error = error.errors()[0]
    path = [str(part)[:40] for part in first_error["loc"] if part != "[key]"]
    key = ".".join(path)
    match first_error["type"]:
        case "extra_forbidden":
            table_type = _TABLE_TYPES[path[0]] if len(path) > 1 else Recipe
            valid_keys = ", ".join(
                name for name in table_type.model_fields if name not in _OPERATOR_KEYS
            )
            return f"Unknown recipe key '{key}'. Choose from {valid_keys}."
        case "model_type":
            return f"Recipe key '{key}' must be a table: write [{key}] on a line of its own."
        case "string_pattern_mismatch":
            return f"Recipe key '{key}' is empty, or holds a space or line break where none fits."
    return f"Recipe key '{key}': {first_error['msg']}."


_TABLE_TYPES: dict[str, type[_Settings]] = {
    "informal": InformalSettings,
    "morfessor": MorfessorSettings,
    "compounds": CompoundSettings,
    "selection": SelectionSettings,
}
