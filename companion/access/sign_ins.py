"""Sign-ins that wait for the person, and how their approval becomes a connection.

Anyone can start a sign-in, so none is ever listed or announced: the person's browser must name one
by the code on its waiting page. They live in memory only.

`GET /authorize` answers 303, with a cookie, to the waiting page. For the cookie's holder, each GET
of that page gives 200 with the code in `#sign-in-code` until the person decides, and then 303 to
the client's callback.
"""

import asyncio
import logging
import secrets
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from pydantic import BaseModel

from companion.access.budget import Budget
from companion.access.connections import Connection, Connections
from companion.access.policies import Policy, Tool, strictest
from companion.access.refusals import CommandError
from companion.clock import Clock
from companion.store import clients as stored

log = logging.getLogger(__name__)

LIFETIME_SECONDS = 600
MOST_WAITING = 1000  # At each origin, so that a flood through the tunnel leaves local sign-ins alone.
WRONG_GUESSES_A_MINUTE = 10
# RFC 8628, section 6.1: no vowels to spell words, no digits to mistake for letters.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


class SignInCard(BaseModel):
    id: str
    code: str
    name: str
    callback: str
    known_client: str | None
    local: bool


@dataclass(frozen=True)
class Callback:
    origin: str
    known_client: str | None
    local: bool


@dataclass(frozen=True)
class Applicant:
    client_id: str
    name: str
    callback: Callback
    origin: str
    replaces_earlier: bool
    conclude: Callable[[str | None], str]
    """Turns the new connection's id, or None for a denial, into the URL that the page moves on to."""


class State(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    DENIED = "denied"


@dataclass
class SignIn:
    applicant: Applicant
    code: str
    started_at: float
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    cookie: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    opened: bool = False
    shown_to: set[str] = field(default_factory=set)
    state: State = State.WAITING
    next_url: str | None = field(default=None, repr=False)
    decided: asyncio.Event = field(default_factory=asyncio.Event)

    def card(self) -> SignInCard:
        callback = self.applicant.callback
        return SignInCard(
            id=self.id,
            code=f"{self.code[:4]}-{self.code[4:]}",
            name=self.applicant.name,
            callback=callback.origin,
            known_client=callback.known_client,
            local=callback.local,
        )


class SignIns:
    def __init__(self, connections: Connections, clock: Clock) -> None:
        self._connections = connections
        self._clock = clock
        self._by_origin: defaultdict[str, dict[str, SignIn]] = defaultdict(dict)  # Oldest first.
        self._wrong_guesses = Budget(WRONG_GUESSES_A_MINUTE, clock)

    def start(self, applicant: Applicant) -> SignIn:
        waiting = self._by_origin[applicant.origin]
        while waiting and not self._is_live(oldest := next(iter(waiting.values()))):
            del waiting[oldest.id]
        if len(waiting) >= MOST_WAITING:
            # The newer half has had no time to show interest. Of the rest, what has shown none goes first.
            older = islice(waiting.values(), MOST_WAITING // 2)
            del waiting[min(older, key=lambda each: (bool(each.shown_to), each.opened)).id]
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(8))
        sign_in = SignIn(applicant, code, self._clock())
        waiting[sign_in.id] = sign_in
        return sign_in

    def open(self, origin: str, sign_in_id: str, cookie: str) -> SignIn | None:
        """The sign-in behind a waiting page, for the holder of its cookie."""
        sign_in = self._by_origin[origin].get(sign_in_id)
        if (
            sign_in
            and self._is_live(sign_in)
            and secrets.compare_digest(sign_in.cookie.encode(), cookie.encode())
        ):
            sign_in.opened = True
            return sign_in
        return None

    def look_up(self, code: str, browser_id: str) -> SignInCard:
        if self._wrong_guesses.left(browser_id) <= 0:
            raise CommandError("too_many_guesses")
        letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code[:100]))).upper()
        found = [each for each in self._undecided() if each.code == letters]
        if len(found) != 1:  # Should two ever share a code, neither can be told to be the person's.
            self._wrong_guesses.spend(browser_id)
            raise CommandError("unknown_code")
        found[0].shown_to.add(browser_id)
        return found[0].card()

    def approve(self, sign_in_id: str, browser_id: str, start: Policy) -> str:
        sign_in = self._shown(sign_in_id, browser_id)
        applicant = sign_in.applicant
        connection = self._connections.approve(
            browser_id=browser_id,
            client_id=applicant.client_id,
            name=applicant.name,
            callback=applicant.callback.origin,
            origin=applicant.origin,
            start=start,
            replaces_earlier=applicant.replaces_earlier,
        )
        self._restore_policies(connection)
        self._decide(sign_in, State.APPROVED, connection.id)
        return connection.id

    def deny(self, sign_in_id: str, browser_id: str) -> None:
        self._decide(self._shown(sign_in_id, browser_id), State.DENIED, None)

    def sign_out(self, connection_id: str) -> None:
        """Ends a connection for a reason of the client's, which must not rid the client of its policies."""
        if connection := self._connections.get(connection_id):
            policies = self._with_kept_policies(connection)
            stored.keep_policies(
                self._connections.database,
                connection.browser_id,
                connection.client_id,
                {str(tool): str(policy) for tool, policy in policies.items()},
            )
            self._connections.revoke(connection.browser_id, connection.id)

    def _restore_policies(self, connection: Connection) -> None:
        policies = self._with_kept_policies(connection)
        if policies != connection.policies:
            for tool, policy in policies.items():
                self._connections.set_policy(connection.browser_id, connection.id, tool, policy)
        stored.drop_policies(self._connections.database, connection.browser_id, connection.client_id)

    def _with_kept_policies(self, connection: Connection) -> dict[Tool, Policy]:
        kept = stored.kept_policies(self._connections.database, connection.browser_id, connection.client_id)
        return {
            tool: strictest([connection.policies[tool], Policy(kept.get(tool, Policy.ALLOW))])
            for tool in Tool
        }

    def _decide(self, sign_in: SignIn, state: State, connection_id: str | None) -> None:
        sign_in.next_url = sign_in.applicant.conclude(connection_id)
        sign_in.state = state
        sign_in.started_at = self._clock()  # A last-second decision still has time to reach the page.
        sign_in.decided.set()
        log.info("Sign-in %s for %s", state, sign_in.applicant.callback.origin)

    def _shown(self, sign_in_id: str, browser_id: str) -> SignIn:
        for sign_in in self._undecided():
            if sign_in.id == sign_in_id and browser_id in sign_in.shown_to:
                return sign_in
        raise CommandError("gone")

    def _undecided(self) -> list[SignIn]:
        return [
            sign_in
            for waiting in self._by_origin.values()
            for sign_in in waiting.values()
            if sign_in.state is State.WAITING and self._is_live(sign_in)
        ]

    def _is_live(self, sign_in: SignIn) -> bool:
        return abs(self._clock() - sign_in.started_at) < LIFETIME_SECONDS
