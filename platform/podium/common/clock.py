"""Deadlines and quota days in Anywhere on Earth time (AoE, UTC-12)."""

from datetime import UTC, date, datetime, time, timedelta, timezone

AOE = timezone(timedelta(hours=-12), "AoE")


def to_opening_time(value: date | datetime) -> datetime:
    return value if isinstance(value, datetime) else datetime.combine(value, time.min, UTC)


def to_deadline(value: date | datetime) -> datetime:
    """Convert a date to the end of that day in AoE. A datetime is returned unchanged."""
    return value if isinstance(value, datetime) else datetime.combine(value, time.max, AOE)


def get_quota_day_bounds(timestamp: datetime) -> tuple[datetime, datetime]:
    start = datetime.combine(timestamp.astimezone(AOE).date(), time.min, AOE)
    return start, start + timedelta(days=1)


def format_utc_and_aoe(timestamp: datetime) -> str:
    utc, aoe = timestamp.astimezone(UTC), timestamp.astimezone(AOE)
    return f"{utc.day} {utc:%b %Y, %H:%M} UTC ({aoe.day} {aoe:%b, %H:%M} AoE)"
