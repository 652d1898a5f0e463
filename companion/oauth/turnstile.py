"""Paces the work that strangers can ask for, so that the event loop stays free for approved clients."""

import asyncio

from authlib.oauth2 import OAuth2Error

A_SECOND = 100
BURST = 100
MOST_WAIT_SECONDS = 2


class TooBusy(OAuth2Error):
    error = "temporarily_unavailable"
    status_code = 429
    description = "Too many registrations and sign-ins are arriving. Try again in a moment."


class Turnstile:
    """Waiting slows a flood at its source, where a quick refusal would only speed it up."""

    def __init__(self) -> None:
        self._next_turn = float("-inf")

    async def wait_turn(self) -> None:
        now = asyncio.get_running_loop().time()
        turn = max(self._next_turn, now - BURST / A_SECOND)
        if turn - now > MOST_WAIT_SECONDS:
            raise TooBusy
        self._next_turn = turn + 1 / A_SECOND
        if turn > now:
            await asyncio.sleep(turn - now)
