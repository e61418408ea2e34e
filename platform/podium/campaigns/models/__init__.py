from podium.campaigns.models.campaign import (
    AuditEntry,
    Campaign,
    Dataset,
    ImportRecord,
    Phase,
    Track,
)
from podium.campaigns.models.team import Allowance, Membership, Team
from podium.campaigns.models.test_set import ScoringVersion, TestSet

__all__ = [
    "Allowance",
    "AuditEntry",
    "Campaign",
    "Dataset",
    "ImportRecord",
    "Membership",
    "Phase",
    "ScoringVersion",
    "Team",
    "TestSet",
    "Track",
]
