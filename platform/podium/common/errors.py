from evaluation.errors import InputError


class ConflictError(InputError):
    """A well-formed request that the campaign's rules or state do not currently allow."""

    status = 409


class RateLimitExceeded(ConflictError):
    status = 429
