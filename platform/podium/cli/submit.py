import hashlib
import json
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from evaluation.errors import InputError
from podium.cli.client import ApiClient

FORM_FIELDS = ("direction", "phase", "track", "system", "description", "tokenized")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--server", required=True, metavar="URL")
    parser.add_argument("--campaign", required=True, metavar="SLUG")
    parser.add_argument("--direction", default="", help="leave it out for a file with several")
    for name in ("phase", "track", "system", "description"):
        parser.add_argument(f"--{name}", default="")
    parser.add_argument(
        "--tokenized", action="store_true", help="declare that the output is tokenized"
    )
    parser.add_argument(
        "--token", default=os.environ.get("PODIUM_TOKEN"), help="or set PODIUM_TOKEN"
    )
    parser.add_argument("--yes", action="store_true", help="submit despite notes on the file")
    parser.add_argument("--wait", type=float, default=600, metavar="SECONDS", help="for the scores")
    parser.add_argument("--json", action="store_true")


def run_command(arguments: Namespace) -> None:
    if not arguments.token:
        raise InputError("Make an API token on your account page, and set PODIUM_TOKEN to it.")
    client = ApiClient(
        arguments.server, arguments.campaign, arguments.token, wait_seconds=arguments.wait
    )
    fields = {name: getattr(arguments, name) for name in FORM_FIELDS}
    # `retry_key` depends only on the arguments, so a repeated command gets the first submission.
    retry_key = hashlib.sha256(json.dumps([arguments.file.name, fields]).encode()).hexdigest()
    upload = client.send_request(
        "POST",
        "submissions",
        data=fields | {"confirm": arguments.yes, "retry_key": retry_key},
        files={"file": (arguments.file.name, arguments.file.read_bytes())},
    )
    if upload["unconfirmed"]:
        for part in upload["unconfirmed"]:
            print(f"{part['direction']}: {part['origin']}", file=sys.stderr)
            for note in part["notes"]:
                print(f"  {note['message']}", file=sys.stderr)
        raise InputError("Not submitted yet. If this is what you meant, run it again with --yes.")
    submissions = [client.wait_for_scoring(submission) for submission in upload["submissions"]]
    print(
        json.dumps(submissions)
        if arguments.json
        else "\n".join(map(_format_submission, submissions))
    )
    if any(submission["state"] == "failed" for submission in submissions):
        raise InputError("Scoring failed on the server. It cost no quota.")


def _format_submission(submission: dict[str, Any]) -> str:
    scores = "  ".join(
        f"{name} {score:.{2 if abs(score) >= 1 else 4}f}"
        for name, score in (submission["scores"] or {}).items()
    )
    withheld_notice = (
        "scored; this phase withholds scores" if submission["state"] == "scored" else ""
    )
    outcome = scores or withheld_notice or submission["state"]
    return f"#{submission['id']} {submission['direction']} {submission['system']}: {outcome}"
