"""Classify each quotation mark as opening or closing."""

import re

from evaluation.text.rules import JOIN_MARKER

_QUOTE_MARK = re.compile(r"""["'«»‹›“”„‘’‚`](?<= .)(?= )""")
_LOW_QUOTE_LANGUAGES = {"de", "cs", "sk", "is", "lt", "bg", "sl", "et", "sr", "ka"}  # „so“
_INWARD_GUILLEMET_LANGUAGES = {"de", "da", "cs", "sk", "sl", "hr"}  # »so«
_OPENERS_BY_CLOSER = {'"': '"', "'": "'`", "`": "`", "”": "“„”", "“": "„", "’": "‘‚", "‘": "‚"}
_OPENERS_BY_CLOSER |= {"»": "«", "«": "»", "›": "‹", "‹": "›"}
_FOLLOWS_CLOSER = "\n,.;:)]?!"
_MAX_LOOKAHEAD = 1000  # characters to search for a closing mark
_PRECEDES_OPENER = "\n(["


class QuoteJoiner:
    """A quotation can span lines, so a mark's context takes precedence over the mark count."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.open_counts: dict[str, int] = {}
        self.line_end = 0
        self.closing_marks = "”’»›"
        if language in _INWARD_GUILLEMET_LANGUAGES:
            self.closing_marks = "”’«‹"
        if language in _LOW_QUOTE_LANGUAGES:
            self.closing_marks += "“‘"

    def mark_quotes(self, text: str) -> str:
        return _QUOTE_MARK.sub(self._add_join_marker, f"\n{text}\n")[1:-1]

    def _add_join_marker(self, match: re.Match[str]) -> str:
        mark, text, offset = match[0], match.string, match.start()
        if offset > self.line_end:
            self.open_counts, self.line_end = {}, text.index("\n", offset)
        if self.language == "fr" and mark in "«»‹›":
            return mark
        before, after = text[offset - 2], text[offset + 2]
        openers = _OPENERS_BY_CLOSER.get(mark, "")
        opener = next((candidate for candidate in openers if self.open_counts.get(candidate)), None)
        later_count = text.count(
            f" {mark}", offset + 1, min(offset + _MAX_LOOKAHEAD, self.line_end)
        )
        is_last = not opener and not later_count
        is_between_words = before.isalpha() and after.isalpha()
        if mark == '"' and is_between_words and later_count % 2:
            opener = None  # it pairs with a later mark, nested in an unclosed quotation
        if mark in "'’" and not opener and is_between_words:
            if self.language == "en" and before == "s":
                return JOIN_MARKER + mark  # the players' coach
            if mark == "’" or (is_last and after.islower()):
                return JOIN_MARKER + mark + JOIN_MARKER
        if self._is_closing(mark, before, text[offset + 2 : offset + 4], bool(opener), is_last):
            if opener:
                self.open_counts[opener] -= 1
            return JOIN_MARKER + mark
        self.open_counts[mark] = self.open_counts.get(mark, 0) + 1
        return mark + JOIN_MARKER

    def _is_closing(self, mark: str, before: str, after: str, is_open: bool, is_last: bool) -> bool:
        if mark in "„‚" or before in _PRECEDES_OPENER:
            return False
        if after[0] == "\n" or (after[0] in _FOLLOWS_CLOSER and after[1] == " "):
            return True
        if before == ":" and mark in "\"'":
            return False
        if is_open:
            return True
        if mark in "\"'":
            # The quotation began on an earlier line: ... is well," she said.
            return before in ",?!" and after[0].islower() and is_last
        return mark in self.closing_marks
