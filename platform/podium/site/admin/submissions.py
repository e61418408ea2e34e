from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from podium.site.admin.base import ReadOnlyAdmin
from podium.submissions.changes import delete_submission
from podium.submissions.models import Submission


@admin.register(Submission)
class SubmissionAdmin(ReadOnlyAdmin):
    list_display = ("system", "team", "test_set", "state", "status", "received_at")
    list_filter = ("state", "status", "team__campaign")
    list_select_related = ("team", "test_set__phase")
    search_fields = ("system", "team__name")

    def delete_model(self, request: HttpRequest, obj: Submission) -> None:
        delete_submission(submission=obj, by=request.user)

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        for submission in queryset.order_by("team__campaign", "pk"):
            self.delete_model(request, submission)
