"""Counts events by the minute, for things that strangers or mistakes could repeat without end."""

from collections import Counter
from collections.abc import Hashable

from companion.clock import Clock


class Budget:
    def __init__(self, a_minute: int, clock: Clock) -> None:
        self._a_minute = a_minute
        self._clock = clock
        self._since = clock()
        self._spent: Counter[Hashable] = Counter()

    def left(self, key: Hashable = None) -> int:
        now = self._clock()
        if not self._spent or not 0 <= now - self._since < 60:
            self._since, self._spent = now, Counter()
        return self._a_minute - self._spent[key]

    def spend(self, key: Hashable = None) -> bool:
        """False when nothing is left."""
        if self.left(key) <= 0:
            return False
        self._spent[key] += 1
        return True
