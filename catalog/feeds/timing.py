"""When to poll next."""

from datetime import timedelta

LONGEST_HINT = timedelta(hours=6)  # a server's "cache for a year" must not silence its feed
FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=6)


def after_success(minutes: int, *hints: timedelta) -> timedelta:
    return max(timedelta(minutes=minutes), min(max(hints), LONGEST_HINT))


def after_failure(failures: int, asked: timedelta) -> timedelta:
    """Twice as long each time, up to a limit. It never gives up."""
    doublings = min(failures - 1, (LONGEST_RETRY // FIRST_RETRY).bit_length())
    return max(min(FIRST_RETRY * 2**doublings, LONGEST_RETRY), asked)
