"""A campaign's job queue."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from podium.campaigns.access import Viewer
from podium.console.views import redirect_with_message, require_organizer
from podium.jobs.models import Job
from podium.jobs.registry import JOB_TYPES
from podium.web.requests import UserRequest

PAGE_SIZE = 50


@require_organizer
def show_queue(request: UserRequest, viewer: Viewer) -> HttpResponse:
    jobs = viewer.campaign.jobs
    unfinished_or_retried_jobs = jobs.exclude(state=Job.State.DONE, error="").order_by("-pk")
    context = {
        "viewer": viewer,
        "retryable_actions": [
            name for name, job_type in JOB_TYPES.items() if job_type.failure_policy.retry_job
        ],
        "job_counts": dict(jobs.order_by().values_list("state").annotate(Count("pk"))),
        "page": Paginator(unfinished_or_retried_jobs, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "console/queue.html", context)


@require_POST
@require_organizer
def retry_failed_job(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    job = get_object_or_404(viewer.campaign.jobs, pk=pk, state=Job.State.FAILED)
    if (retry_job := JOB_TYPES[job.action].failure_policy.retry_job) is None:
        raise Http404
    retry_job(job, by=request.user)
    return redirect_with_message(request, viewer, "queue", "It is queued again.")
