"""A documents file: for each segment, a document id, or a domain, a tab and a document id."""

import csv

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import MAX_ID_CHARACTERS
from evaluation.formats.plain import read_lines, strip_trailing_blanks


def read_documents_file(file: File) -> list[tuple[str, str]]:
    """Return each line's (domain, document id). The domain is "" if the line has none."""
    lines = strip_trailing_blanks(read_lines(file))
    rows = [
        _parse_row(line, f"Line {line_number} of {file.name}")
        for line_number, line in enumerate(lines, 1)
    ]
    domains, documents = {domain for domain, _ in rows}, {document for _, document in rows}
    if domains == {""} and any(
        all(document.count(delimiter) == 1 for document in documents) for delimiter in ",;"
    ):
        raise InputError(f"{file.name} must have a tab, not a comma or semicolon, between columns.")
    if "" not in domains and len(set(rows)) == len(domains) > len(documents):
        raise InputError(f"{file.name} has more domains than documents. Put the domain first.")
    domains_by_casefold: dict[str, str] = {}
    for line_number, (domain, document) in enumerate(rows, 1):
        if not domain and document in domains:
            raise InputError(f"Line {line_number} of {file.name} has a domain but no document id.")
        if (first_variant := domains_by_casefold.setdefault(domain.casefold(), domain)) != domain:
            raise InputError(
                f"Line {line_number} of {file.name} spells the domain '{first_variant}' otherwise."
            )
    return rows


def _parse_row(line: str, location: str) -> tuple[str, str]:
    is_parsable = len(line) <= MAX_ID_CHARACTERS and "\r" not in line.rstrip()
    row = next(csv.reader([line.rstrip()], "excel-tab")) if is_parsable else []
    cells = [cell.strip() for cell in row]
    if len(cells) not in (1, 2) or not cells[-1]:
        raise InputError(
            f"{location} must be a document id, or a domain and a document id with a tab between "
            f"them, in at most {MAX_ID_CHARACTERS} characters."
        )
    return "".join(cells[:-1]), cells[-1]
