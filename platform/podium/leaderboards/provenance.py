"""The provenance of a board's scores, and the command that reproduces them."""

import shlex

from evaluation.kinds import DEFAULT_KIND
from podium.campaigns.downloads import DOCUMENTS_FILENAME, make_reference_filename
from podium.leaderboards.board import Board

PUBLIC_REFERENCES_NOTICE = "The references are public: teams could obtain them before submitting."


def format_provenance(board: Board) -> list[str]:
    version, selection = board.test_set.active_scoring_version, board.selection
    reference_names = selection.reference or version.all_reference_names
    return [
        f"{board.test_set.campaign}, {board.test_set}, by {board.metric.label}",
        f"References {reference_names}, version {version.reference_version}; "
        f"clean-up {version.cleanup_version}",
        *([PUBLIC_REFERENCES_NOTICE] if board.test_set.shares_references else []),
        *(f"{name}: {signature}" for name, signature in board.signatures.items()),
    ]


def format_score_command(board: Board) -> str:
    """Return the command for `board.selection`, with the references download's filenames."""
    test_set, selection = board.test_set, board.selection
    version = test_set.active_scoring_version
    arguments = ["podium", "score", "OUTPUT"]
    for name in [selection.reference] if selection.reference else version.reference_names:
        arguments += ["--ref", make_reference_filename(name)]
    arguments += ["--lang", test_set.lang, "--metrics", ",".join(version.metrics)]
    if test_set.campaign.kind != DEFAULT_KIND:
        arguments += ["--kind", test_set.campaign.kind]
    if version.cased:
        arguments.append("--cased")
    if selection.domain:
        arguments += ["--documents", DOCUMENTS_FILENAME, "--domain", selection.domain]
    return shlex.join(arguments)
