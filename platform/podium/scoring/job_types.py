from podium.jobs.models import Job
from podium.jobs.registry import FailurePolicy, JobType, register_job_type
from podium.scoring import rescoring, scoring_job

register_job_type(
    JobType(
        action=Job.Action.SCORE,
        queue=Job.Queue.SCORING,
        run_job=scoring_job.run_scoring_job,
        failure_policy=FailurePolicy(
            handle_failure=scoring_job.handle_failure, retry_job=rescoring.retry_scoring_job
        ),
        warm_up=scoring_job.warm_up,
    )
)
