from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_lifecycle"), ("leaderboards", "0003_snapshots")]
    operations = [
        migrations.RemoveIndex("job", "jobs_job_state_6e11b6_idx"),
        migrations.RenameField("job", "turn", "sort_time"),
        migrations.AddIndex(
            "job", models.Index(fields=["state", "queue", "sort_time"], name="job_claim_order")
        ),
    ]
