"""Time is passed in, so that expiry can be tested without waiting."""

from collections.abc import Callable

# Seconds since the epoch. Unlike a monotonic clock, it runs while the computer sleeps.
Clock = Callable[[], float]
