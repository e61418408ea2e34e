"""An exported source: JSON that keeps ids, domains and test suites for any kind of campaign."""

from dataclasses import asdict, replace

from pydantic import TypeAdapter, ValidationError

from evaluation.corpus import File, Source
from evaluation.errors import InputError
from podium.common.files import encode_json

SUFFIX = ".podium.json"


def write_source(source: Source) -> bytes:
    return encode_json(asdict(source))


def read_source(file: File, direction: str) -> Source:
    invalid_source_error = InputError(f"{file.name} is not a source that Podium exported.")
    try:
        source = TypeAdapter(Source).validate_json(file.data)
    except ValidationError as error:
        raise invalid_source_error from error
    lengths = {len(column) for column in vars(source).values() if isinstance(column, list)}
    if len(lengths) != 1 or not any(source.scored):
        raise invalid_source_error
    return replace(source, direction=direction)
