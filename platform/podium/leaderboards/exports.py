"""A board as a downloadable table. Each format escapes team and system names."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from evaluation.corpus import File
from podium.leaderboards.board import Board, BoardRow
from podium.leaderboards.provenance import format_provenance

_LATEX_ESCAPES = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After `\\` or a rule, LaTeX would parse these two as its arguments.
    "[": "{[}",
    "*": "{*}",
}
# Without further packages, pdfLaTeX typesets only ASCII and most accented Latin letters.
_UNSUPPORTED_BY_PDFLATEX = re.compile(
    r"[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-žȘ-ț·–—‘’“”]"
)


def _format_rank_range(row: BoardRow) -> str:
    if row.rank_range is None:
        return ""
    best, worst = row.rank_range.best, row.rank_range.worst
    return str(best) if best == worst else f"{best}–{worst}"


def _build_data_frame(board: Board) -> pd.DataFrame:
    version = board.test_set.active_scoring_version

    def build_record(row: BoardRow) -> dict[str, Any]:
        values: dict[str, Any] = {
            "rank": row.rank_range and row.rank_range.rank,
            "rank_best": row.rank_range and row.rank_range.best,
            "rank_worst": row.rank_range and row.rank_range.worst,
            "cluster": row.rank_range and row.rank_range.cluster,
        }
        values |= {key: getattr(row, key) for key in ("team", "system", "track")}
        values |= {"primary": row.is_primary, "baseline": row.is_baseline}
        values["reference_version"] = version.reference_version
        for name, score in row.scores.items():
            values |= {name: score, f"{name}_low": row.ci[name][0], f"{name}_high": row.ci[name][1]}
        return values | {f"{name}_signature": text for name, text in board.signatures.items()}

    return pd.DataFrame(
        [build_record(row) for row in board.rows] or {"rank": [], "team": [], "system": []}
    )


def _build_display_frame(
    board: Board, escape_text: Callable[[str], str], bold_format: str
) -> pd.DataFrame:
    columns = {
        "Rank": [_format_rank_range(row) for row in board.rows],
        "Team": [escape_text(row.team) for row in board.rows],
        "System": [escape_text(row.system) for row in board.rows],
    }
    for metric in board.metrics:
        scores = [row.scores[metric.name] for row in board.rows]
        best_score = (max if metric.higher_is_better else min)(scores, default=None)
        columns[escape_text(metric.label)] = [
            (bold_format if score == best_score and board.is_ranked else "%s")
            % f"{score:.{metric.decimals}f}"
            for score in scores
        ]
    return pd.DataFrame(columns, dtype=str)


def format_csv(board: Board) -> str:
    frame = _build_data_frame(board)
    for column in frame.select_dtypes(["object", "string"]):
        # A spreadsheet would run these as formulas; a leading apostrophe keeps them text.
        frame[column] = frame[column].replace(r"^(\s*[=+\-@])", r"'\1", regex=True)
    return "\ufeff" + frame.to_csv(index=False)  # spreadsheets detect UTF-8 by the BOM


def format_json(board: Board) -> str:
    return _build_data_frame(board).to_json(
        orient="records", force_ascii=False, double_precision=15, indent=1
    )


def format_markdown(board: Board) -> str:
    def escape_text(text: str) -> str:
        text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return re.sub(r"([\\`*_\[\]|~$!@:])", r"\\\1", text)

    table = _build_display_frame(board, escape_text, "**%s**").to_markdown(
        index=False, disable_numparse=True
    )
    return "\n".join(
        [table, "", *(f"- {escape_text(line)}" for line in format_provenance(board)), ""]
    )


def format_latex(board: Board) -> str:
    def escape_text(text: str) -> str:
        escaped = text.translate(str.maketrans(_LATEX_ESCAPES))
        return _UNSUPPORTED_BY_PDFLATEX.sub(
            lambda match: rf"\podiumchar{{{match[0]}}}{{{ord(match[0]):04X}}}", escaped
        )

    frame = _build_display_frame(board, escape_text, r"\textbf{%s}")
    column_format = "lll" + "r" * len(board.metrics)
    lines = frame.to_latex(index=False, escape=False, column_format=column_format).splitlines()
    first_row_index = lines.index(r"\midrule") + 1
    clusters = [row.rank_range.cluster if row.rank_range else 1 for row in board.rows]
    for index in reversed(range(1, len(clusters))):
        if clusters[index] != clusters[index - 1]:
            lines.insert(first_row_index + index, r"\midrule")
    if any(r"\podiumchar" in line for line in lines):
        # XeLaTeX and LuaLaTeX typeset the character; pdfLaTeX prints its code point instead.
        fallback = r"\ifdefined\Umathcode #1\else\mbox{\tiny U+#2}\fi"
        lines.insert(0, rf"\providecommand{{\podiumchar}}[2]{{{fallback}}}")
    comments = [
        r"Needs \usepackage{booktabs}. Rules separate significance clusters.",
        *format_provenance(board),
    ]
    return "\n".join([*(f"% {comment}" for comment in comments), *lines, ""])


FORMATS = {
    "csv": ("CSV", format_csv),
    "json": ("JSON", format_json),
    "md": ("Markdown", format_markdown),
    "tex": ("LaTeX", format_latex),
}


def export_board(board: Board, suffix: str) -> File:
    filename = f"{board.test_set.campaign.slug}.{board.test_set.direction}.{suffix}"
    return File(filename, FORMATS[suffix][1](board).encode())
