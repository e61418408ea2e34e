"""Forms for submitting. The API validates with the same ones."""

from pathlib import PurePosixPath
from typing import Any

from django import forms

from podium.accounts.models import User
from podium.campaigns.access import Viewer, select_current_test_sets
from podium.campaigns.models import TestSet
from podium.campaigns.validators import validate_single_line
from podium.common.errors import ConflictError
from podium.submissions import intake
from podium.submissions.models import Submission, Upload
from podium.submissions.reading import UploadPart
from podium.web.forms import LimitedFileField

DEFAULT_SYSTEM_NAME = "run"  # for a file whose name is only a suffix, such as .gz


class UploadForm(forms.Form):
    phase = forms.ChoiceField(required=False)
    direction = forms.ChoiceField(required=False)
    track = forms.ChoiceField(required=False)
    file = LimitedFileField(label="Output file")
    system = forms.CharField(
        label="System name",
        max_length=80,
        required=False,
        validators=[validate_single_line],
        help_text="Shown on the leaderboard. The file's name if you leave it empty.",
    )
    description = forms.CharField(
        max_length=5000, required=False, widget=forms.Textarea({"rows": 3})
    )
    tokenized = forms.BooleanField(
        label="The output is tokenized",
        required=False,
        help_text="This is detected in most files. Tick it to be sure.",
    )

    def __init__(self, *args: Any, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.viewer, self.team = viewer, viewer.require_team()
        self.test_sets = list(viewer.query_test_sets())
        self.tracks = {
            track.name: track for track in viewer.campaign.tracks.order_by("combination", "pk")
        }
        self._set_choices("phase", [test_set.phase.name for test_set in self.test_sets])
        self._set_choices(
            "direction",
            [test_set.direction for test_set in self.test_sets],
            "Several: a zip or JSON Lines file",
        )
        self._set_choices("track", list(self.tracks))
        self.fields["file"].help_text = viewer.campaign.kind_instance.upload_help
        for test_set in select_current_test_sets(self.test_sets)[:1]:
            self.fields["phase"].initial = test_set.phase.name
            self.fields["direction"].initial = test_set.direction
            if test_set.phase.outputs_released:  # only combinations are accepted now
                self.fields["track"].initial = list(self.tracks)[-1]
        if not viewer.campaign.kind_instance.supports_detokenization:
            self.fields["tokenized"].widget = forms.HiddenInput()

    def _set_choices(self, field_name: str, values: list[str], blank_label: str = "") -> None:
        field, values = self.fields[field_name], list(dict.fromkeys(values))
        assert isinstance(field, forms.ChoiceField)
        blank_choices = [("", blank_label)] if blank_label else []
        field.choices = [(value, value) for value in values] + blank_choices
        message = f"Choose from {', '.join(values)}."
        field.error_messages["invalid_choice"] = message.replace("%", "%%")
        if len(values) < 2:
            field.widget = forms.HiddenInput()

    def get_selected_test_sets(self) -> list[TestSet]:
        phase, direction = self.cleaned_data["phase"], self.cleaned_data["direction"]
        test_sets = select_current_test_sets(
            [
                test_set
                for test_set in self.test_sets
                if phase in ("", test_set.phase.name) and direction in ("", test_set.direction)
            ]
        )
        if not test_sets:
            raise ConflictError("That phase has no test set for that direction.")
        return test_sets

    def check_file(self, user: User) -> list[UploadPart]:
        file, test_sets = self.cleaned_data["file"], self.get_selected_test_sets()
        return intake.check_upload(viewer=self.viewer, user=user, file=file, test_sets=test_sets)

    def submit_file(self, user: User, *, is_confirmed: bool = False, retry_key: str = "") -> Upload:
        data = self.cleaned_data
        stem = PurePosixPath(data["file"].name.removesuffix(".gz")).stem[:80]
        metadata = intake.SubmissionMetadata(
            track=self.tracks.get(data["track"]) or next(iter(self.tracks.values())),
            system=data["system"] or stem.strip() or DEFAULT_SYSTEM_NAME,
            description=data["description"],
            tokenized=data["tokenized"],
        )
        return intake.create_upload(
            team=self.team,
            user=user,
            file=data["file"],
            test_sets=self.get_selected_test_sets(),
            metadata=metadata,
            is_confirmed=is_confirmed,
            retry_key=retry_key,
        )


class DescriptionForm(forms.ModelForm):
    class Meta:
        model = Submission
        fields = ["system", "description"]
        widgets = {"description": forms.Textarea({"rows": 3})}
