from podium.jobs.models import Job
from podium.jobs.registry import FailurePolicy, JobType, register_job_type
from podium.leaderboards import ranking_job

register_job_type(
    JobType(
        action=Job.Action.RANK,
        queue=Job.Queue.SCORING,
        run_job=ranking_job.run_ranking_job,
        # After a failure, the board keeps its last state.
        failure_policy=FailurePolicy(retry_job=ranking_job.retry_ranking_job),
    )
)
