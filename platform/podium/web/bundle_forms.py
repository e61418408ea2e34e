"""The form for importing a bundle, which the console and the API share."""

from typing import Any

from django import forms

from podium.accounts.models import User
from podium.bundles.importing import ImportResult, import_campaign
from podium.bundles.sources import BUNDLE_LIMITS, ZipBundle
from podium.web.forms import LimitedFileField


class BundleForm(forms.Form):
    bundle = LimitedFileField(
        max_bytes=BUNDLE_LIMITS.max_file_bytes,
        help_text="A zip of campaign.toml and the files that it names, or an exported campaign.",
    )
    address = forms.SlugField(
        required=False, max_length=50, help_text="To use instead of the one in the file."
    )

    def import_bundle(self, user: User, **options: Any) -> ImportResult:
        bundle = ZipBundle(self.cleaned_data["bundle"])
        return import_campaign(bundle=bundle, by=user, slug=self.cleaned_data["address"], **options)
