"""Paces strangers, so that a flood leaves the event loop free for approved clients."""

import asyncio
import random

SIGN_INS_A_SECOND = 100
ANSWERS_A_SECOND = 300
MOST_WAIT_SECONDS = 2


class Turnstile:
    """Lets a second's worth through at once, and then one at a time."""

    def __init__(self, a_second: float) -> None:
        self._interval = 1 / a_second
        self._next_turn = float("-inf")

    async def admit(self) -> bool:
        """Waits for a turn. False, at once, when the queue is too long."""
        now = asyncio.get_running_loop().time()
        turn = max(self._next_turn, now - 1)
        if turn - now > MOST_WAIT_SECONDS:
            return False
        self._next_turn = turn + self._interval
        if turn > now:
            await asyncio.sleep(turn - now)
        return True

    async def hold(self) -> None:
        """Holds an answer back. That slows a flood at its source, where a quick refusal speeds it up."""
        if not await self.admit():
            # Spread out, or they would all return in the same instant.
            await asyncio.sleep(MOST_WAIT_SECONDS * random.uniform(0.5, 1.5))
