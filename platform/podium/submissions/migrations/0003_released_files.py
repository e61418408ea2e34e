"""Splits each stored combination archive into files, and finds each file's submission by text."""

import io
from typing import Any
from zipfile import ZipFile

from django.db import migrations

from podium.common import files


def split_archives(apps: Any, schema_editor: Any) -> None:
    test_sets = apps.get_model("campaigns", "TestSet").objects
    submissions = apps.get_model("submissions", "Submission").objects
    for test_set in test_sets.exclude(released_outputs_sha256=""):
        singles = submissions.filter(
            team__campaign=test_set.phase.campaign_id,
            test_set__direction=test_set.direction,
            track__combination=False,
        )
        candidates = {
            "test": index_by_text(singles.filter(test_set=test_set)),
            "dev": index_by_text(singles.exclude(test_set=test_set)),
        }
        with ZipFile(io.BytesIO(files.load_bytes(test_set.released_outputs_sha256))) as archive:
            for path in archive.namelist():
                digest = files.store_bytes(archive.read(path))
                runs = candidates.get(path.partition("/")[0], {}).get(digest, [None])
                run = runs.pop(0) if len(runs) > 1 and runs[1].status == "active" else runs[0]
                test_set.released_files.create(path=path, sha256=digest, submission=run)


def index_by_text(submissions: Any) -> dict[str, list[Any]]:
    """Return the submissions, active ones first, by the digest of their text as a file."""
    index: dict[str, list[Any]] = {}
    for run in sorted(submissions, key=lambda run: run.status != "active"):
        for stored in {run.segments_sha256, *run.results.values_list("cleaned_sha256", flat=True)}:
            text = "".join(line.replace("\n", " ") + "\n" for line in files.load_json(stored))
            index.setdefault(files.compute_digest(text.encode()), []).append(run)
    return index


class Migration(migrations.Migration):
    dependencies = [("submissions", "0002_lifecycle")]
    operations = [migrations.RunPython(split_archives)]
