"""The gauges that Prometheus scrapes."""

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, Gauge

from podium.jobs.models import Job


def collect_job_metrics() -> CollectorRegistry:
    registry = CollectorRegistry()
    count_gauge = Gauge(
        "podium_jobs", "Jobs by queue and state", ["queue", "state"], registry=registry
    )
    age_gauge = Gauge(
        "podium_oldest_job_seconds", "Age of the oldest queued job", ["queue"], registry=registry
    )
    for queue in Job.Queue.values:
        for state in (*Job.PENDING, Job.State.FAILED):
            totals = Job.objects.filter(queue=queue, state=state).aggregate(
                job_count=Count("pk"), oldest=Min("created_at")
            )
            count_gauge.labels(queue, state).set(totals["job_count"])
            if state == Job.State.QUEUED:
                oldest = totals["oldest"]
                age_gauge.labels(queue).set(
                    (timezone.now() - oldest).total_seconds() if oldest else 0
                )
    return registry
