"""A bounded, short-lived memory for what strangers can make us remember."""

from typing import Generic, TypeVar

from companion.clock import Clock

T = TypeVar("T")


class Recent(Generic[T]):
    def __init__(self, most: int, seconds: float, clock: Clock) -> None:
        self._most = most
        self._seconds = seconds
        self._clock = clock
        self._entries: dict[str, tuple[float, T]] = {}  # Oldest first.

    def get(self, key: str) -> T | None:
        entry = self._entries.get(key)
        return entry[1] if entry and abs(self._clock() - entry[0]) < self._seconds else None

    def put(self, key: str, value: T) -> None:
        self._entries.pop(key, None)
        self._entries[key] = (self._clock(), value)
        while self.get(oldest := next(iter(self._entries))) is None or len(self._entries) > self._most:
            del self._entries[oldest]
