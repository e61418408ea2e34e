from django.db.models import Case, F, QuerySet, Value, When, Window
from django.db.models.functions import RowNumber

from podium.submissions.models import Submission


def query_primary_ids(submissions: QuerySet[Submission]) -> QuerySet[Submission, int]:
    """Return each team's primary per test set and track: the last chosen, or else the latest.

    Scores are ignored, so that the test set cannot select the system. Each baseline system has
    its own primary.
    """
    eligible = submissions.filter(status=Submission.Status.ACTIVE, state__in=Submission.SCORABLE)
    baseline_system = Case(When(team__is_baseline=True, then="system"), default=Value(""))
    row_number = Window(
        RowNumber(),
        partition_by=[F("test_set"), F("track"), F("team"), baseline_system],
        order_by=[F("chosen_at").desc(nulls_last=True), "-received_at", "-pk"],
    )
    primaries = eligible.annotate(row_number=row_number).filter(row_number=1)
    return primaries.order_by().values_list("pk", flat=True)
