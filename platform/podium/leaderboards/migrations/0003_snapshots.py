"""Stores each published board as it stands, then returns the runs that a rescore failed."""

from typing import Any

from django.db import migrations


def store_snapshots(apps: Any, schema_editor: Any) -> None:
    for phase in apps.get_model("campaigns", "Phase").objects.filter(published=True):
        runs = apps.get_model("submissions", "Submission").objects.filter(test_set__phase=phase)
        unranked = runs.filter(state__in=["queued", "scoring", "scored"], bootstraps=None)
        phase.was_published = True
        if unranked.exists() and not runs.filter(state="failed").exists():
            # Imported as published, and not yet scored: the workers will publish it.
            phase.published, phase.publication_pending = False, True
        phase.save()
        for test_set in phase.test_sets.all() if phase.published else ():
            apps.get_model("leaderboards", "Snapshot").objects.create(
                test_set=test_set,
                tracks=list(phase.campaign.tracks.values("name", "combination")),
                entrants=list_entrants(test_set),
            )


def list_entrants(test_set: Any) -> list[dict[str, Any]]:
    listed = test_set.submissions.filter(
        state="scored", team__approved=True, status__in=["active", "disqualified"]
    )
    runs = list(listed.exclude(bootstraps=None).select_related("team", "track"))
    primaries = {  # the last run of each key wins
        (run.track_id, run.team_id, run.system if run.team.is_baseline else ""): run
        for run in sorted(
            (run for run in runs if run.status == "active"),
            key=lambda run: (bool(run.chosen_at), run.chosen_at or 0, run.received_at, run.pk),
        )
    }
    primary_ids = {run.pk for run in primaries.values()}
    return [
        {
            "id": run.pk,
            "team_id": run.team_id,
            "team": run.team.name,
            "baseline": run.team.is_baseline,
            "system": run.system,
            "track": run.track.name,
            "combination": run.track.combination,
            "primary": run.pk in primary_ids,
            "status": run.status,
            "reason": run.reason,
            "received_at": run.received_at.isoformat(),
        }
        for run in runs
    ]


def restore_failed_runs(apps: Any, schema_editor: Any) -> None:
    """A failed run that has a result was scored before, so it was a rescore that failed."""
    failed = apps.get_model("submissions", "Submission").objects.filter(state="failed")
    for run in failed.exclude(results=None).select_related("team"):
        run.state = "scored"
        run.save(update_fields=["state"])
        apps.get_model("jobs", "Job").objects.create(
            campaign_id=run.team.campaign_id, action="score", target=run.pk, queue="scoring"
        )


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboards", "0002_lifecycle"),
        # Import records need `published` as the file had it.
        ("campaigns", "0005_unique_team_name"),
        ("jobs", "0002_lifecycle"),
    ]
    operations = [migrations.RunPython(store_snapshots), migrations.RunPython(restore_failed_runs)]
