from django.conf import settings
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from evaluation.corpus import File
from podium.baselines.availability import COMBINATIONS
from podium.baselines.models import Baseline
from podium.campaigns.access import Viewer, require_or_404
from podium.campaigns.downloads import build_source_file, sanitize_filename
from podium.common import files


def query_finished_baselines(viewer: Viewer) -> QuerySet[Baseline]:
    baselines = Baseline.objects.filter(test_set__phase__campaign=viewer.campaign)
    return baselines.filter(submission__status="active").select_related("test_set__phase")


def build_baseline_archive(viewer: Viewer, pk: int) -> File:
    """Return a zip of a baseline's output, with the recipe and commands that reproduce it."""
    baseline = get_object_or_404(query_finished_baselines(viewer), pk=pk)
    assert baseline.submission is not None
    require_or_404(viewer.can_view_data())
    source = build_source_file(viewer, baseline.test_set, "text")
    if baseline.system in settings.COMMAND_BASELINES:
        script_lines = ["# An outside system of the site's operator made this output."]
    elif baseline.system in COMBINATIONS:
        script_lines = ["# Put the outputs to combine in test/ and dev/.", *baseline.commands]
    else:
        script_lines = [
            "# Put the campaign's training and dev downloads in data/.",
            *baseline.commands,
        ]
    members = [
        File("published-output.txt", files.load_bytes(baseline.submission.upload.sha256)),
        File("source.txt", source.data),
        File("recipe.toml", baseline.recipe.encode()),
        File("reproduce.sh", "\n".join([*script_lines, ""]).encode()),
    ]
    return files.create_zip(
        f"{baseline.test_set.direction}.{sanitize_filename(baseline.system)}.zip", members
    )
