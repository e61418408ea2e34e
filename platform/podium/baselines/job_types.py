from podium.baselines import baseline_job
from podium.jobs.models import Job
from podium.jobs.registry import FailurePolicy, JobType, register_job_type

register_job_type(
    JobType(
        action=Job.Action.BASELINE,
        queue=Job.Queue.BASELINES,
        run_job=baseline_job.run_baseline_job,
        failure_policy=FailurePolicy(handle_failure=baseline_job.handle_failure),
    )
)
