import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        # A restore has already dropped the index, to load names that only SQLite accepted.
        migrations.RunSQL(
            "DROP INDEX IF EXISTS team_names_differ",
            state_operations=[migrations.RemoveConstraint("team", "team_names_differ")],
        ),
        migrations.CreateModel(
            name="ImportRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("export_id", models.CharField(blank=True, max_length=64)),
                ("entries", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="exposure_sha256",
            field=models.CharField(blank=True, editable=False, max_length=64),
        ),
        migrations.AddField(
            model_name="campaign",
            name="shares_references",
            field=models.BooleanField(
                default=False,
                help_text="Teams can obtain them, as when one direction's source is another's reference. Every board then says so.",
                verbose_name="the references are public",
            ),
        ),
        migrations.AddField(
            model_name="dataset",
            name="shares_references",
            field=models.BooleanField(
                default=False,
                help_text="As a public dev set does. That test set's board then says so.",
                verbose_name="it may hold a test set's references",
            ),
        ),
        migrations.AddField(
            model_name="edition",
            name="reference_filenames",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="phase",
            name="publication_pending",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="phase",
            name="was_published",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="team",
            name="name_key",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="testset",
            name="references_in_dataset",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="testset",
            name="source_filename",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="importrecord",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="import_records",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddConstraint(
            model_name="importrecord",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("export_id"), name="one_import_record"
            ),
        ),
    ]
