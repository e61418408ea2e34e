"""All read permissions. Pages, API and exports check them through a `Viewer`."""

import hmac
from dataclasses import dataclass
from enum import IntEnum
from operator import attrgetter

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.http import Http404
from django.shortcuts import get_object_or_404

from podium.accounts.models import User
from podium.campaigns.exposure import measure_hidden_share
from podium.campaigns.models import Campaign, Phase, Team, TestSet

type RequestUser = User | AnonymousUser


class ResultVisibility(IntEnum):
    """Which of a phase's results a viewer may read."""

    NOTHING = 0
    OWN = 1
    ANONYMOUS = 2
    ALL = 3


RESULT_VISIBILITIES: dict[str, ResultVisibility] = {
    Phase.Visibility.BLIND: ResultVisibility.NOTHING,
    Phase.Visibility.OWN: ResultVisibility.OWN,
    Phase.Visibility.ANONYMOUS: ResultVisibility.ANONYMOUS,
    Phase.Visibility.LIVE: ResultVisibility.ALL,
}


@dataclass(frozen=True)
class Viewer:
    user: RequestUser
    campaign: Campaign
    is_organizer: bool
    team: Team | None

    def get_result_visibility(self, phase: Phase) -> ResultVisibility:
        if self.is_organizer or phase.published:
            return ResultVisibility.ALL
        return RESULT_VISIBILITIES[phase.visibility]

    def is_member_of(self, team_id: int) -> bool:
        return self.team is not None and self.team.pk == team_id

    def can_view_submissions(self, team_id: int) -> bool:
        """Covers a submission's detail page, with its file, notes and errors."""
        return self.is_organizer or self.is_member_of(team_id)

    def can_view_uploaded_text(self, test_set: TestSet, sha256: str, uploader: User | None) -> bool:
        """An organizer may have uploaded or imported a reference in a team's name."""
        if self.is_organizer or uploader == self.user:
            return True
        limits = self.campaign.kind_instance.overlap_limits
        is_organizer_upload = uploader is not None and is_campaign_organizer(
            uploader, self.campaign
        )
        max_share = limits.share if is_organizer_upload else limits.output_share
        return measure_hidden_share(test_set, sha256) <= max_share

    def can_view_scores(self, team_id: int, phase: Phase, *, combination: bool) -> bool:
        # Another team's released output, submitted as a combination, would reveal its score.
        is_own = self.is_member_of(team_id) and not combination
        return self.get_result_visibility(phase) >= (
            ResultVisibility.OWN if is_own else ResultVisibility.ANONYMOUS
        )

    def can_view_team_name(self, team_id: int, phase: Phase, *, is_baseline: bool) -> bool:
        return (
            self.get_result_visibility(phase) == ResultVisibility.ALL
            or self.is_member_of(team_id)
            or is_baseline
        )

    def can_view_data(self) -> bool:
        return self.is_organizer or self.team is not None

    def can_view_source(self, phase: Phase) -> bool:
        return self.can_view_references(phase) or (self.team is not None and phase.has_opened)

    def can_view_references(self, phase: Phase) -> bool:
        return self.is_organizer or phase.references_released

    def can_view_analysis(self, phase: Phase) -> bool:
        """Analyses quote references and named outputs, so both must be visible."""
        return (
            self.can_view_references(phase)
            and self.get_result_visibility(phase) == ResultVisibility.ALL
        )

    def query_test_sets(self) -> QuerySet[TestSet]:
        test_sets = TestSet.objects.filter(phase__campaign=self.campaign)
        return test_sets.select_related("phase__campaign", "scoring_version")

    def get_test_set(self, direction: str, phase: str = "") -> TestSet:
        """Return the test set of `direction` in `phase`, by default in the current phase."""
        candidates = self.query_test_sets().filter(direction=direction)
        test_sets = select_current_test_sets(
            list(candidates.filter(phase__name=phase) if phase else candidates)
        )
        if not test_sets:
            raise Http404
        return test_sets[0]

    def require_team(self) -> Team:
        if self.team is None:
            raise PermissionDenied("Create or join a team first.")
        return self.team


def has_public_names(phase: Phase) -> bool:
    return phase.published or RESULT_VISIBILITIES[phase.visibility] == ResultVisibility.ALL


def make_pseudonym(campaign: Campaign, *identity: object) -> str:
    """Return stable hexadecimal digits that reveal neither `identity` nor its order."""
    return hmac.new(campaign.salt.encode(), repr(identity).encode(), "sha256").hexdigest()[:12]


def select_current_test_sets(test_sets: list[TestSet]) -> list[TestSet]:
    """Return the `test_sets` of the last phase to open, or of the first if none has opened."""
    phases = sorted({test_set.phase for test_set in test_sets}, key=attrgetter("opens", "pk"))
    current_phases = [phase for phase in phases if phase.has_opened][-1:] or phases[:1]
    return [test_set for test_set in test_sets if test_set.phase in current_phases]


def query_visible_campaigns(user: RequestUser) -> QuerySet[Campaign]:
    """If `user` is authenticated, each campaign is annotated with `is_user_organizer`."""
    is_public = Q(access=Campaign.Access.PUBLIC)
    if not isinstance(user, User):
        return Campaign.objects.filter(is_public)
    is_user_organizer = (
        Value(True) if user.is_superuser else Exists(user.organized.filter(pk=OuterRef("pk")))
    )
    is_guest = Exists(user.invited_to.filter(pk=OuterRef("pk")))
    is_member = Exists(user.memberships.filter(campaign=OuterRef("pk")))
    is_admitted = Q(access=Campaign.Access.INVITATION) & (Q(is_guest) | Q(is_member))
    return Campaign.objects.annotate(is_user_organizer=is_user_organizer).filter(
        is_public | Q(is_user_organizer=True) | is_admitted
    )


def get_viewer(user: RequestUser, slug: str) -> Viewer:
    """Raise `Http404` if `user` may not view the campaign, to conceal that it exists."""
    campaign = get_object_or_404(query_visible_campaigns(user), slug=slug)
    if not isinstance(user, User):
        return Viewer(user, campaign, is_organizer=False, team=None)
    team = campaign.teams.filter(memberships__user=user).first()
    return Viewer(user, campaign, vars(campaign)["is_user_organizer"], team)


def is_campaign_organizer(user: User, campaign: Campaign) -> bool:
    return query_visible_campaigns(user).filter(Q(is_user_organizer=True), pk=campaign.pk).exists()


def get_organizer_viewer(user: RequestUser, slug: str) -> Viewer:
    viewer = get_viewer(user, slug)
    require_or_404(viewer.is_organizer)
    return viewer


def can_create_campaigns(user: RequestUser) -> bool:
    return isinstance(user, User) and (
        user.is_superuser or user.can_organize or settings.OPEN_ORGANIZING
    )


def require_organizer_permission(user: User, *, or_update: bool = False) -> None:
    """`or_update` also permits a `user` who cannot create a campaign, but organizes one."""
    if not (can_create_campaigns(user) or (or_update and user.organized.exists())):
        raise PermissionDenied("Ask the site's operator to let you organize campaigns.")


def require_or_404(is_allowed: bool) -> None:
    if not is_allowed:
        raise Http404
