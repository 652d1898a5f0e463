"""Both ends prove themselves before anything else crosses the link. The companion goes first."""

import hmac
import logging
import secrets

from starlette.websockets import WebSocket, WebSocketDisconnect

from companion.clock import Clock
from companion.link.messages import Challenge, Hello, Proof
from companion.link.proofs import Identity, Transcript, is_signed, token_proof
from companion.store import browsers, values
from companion.store.database import Database
from companion.store.tables import BrowserRow

log = logging.getLogger(__name__)


class Unproven(Exception):
    """Its text is the reason, for the log."""


class Handshake:
    def __init__(self, database: Database, port: int, clock: Clock) -> None:
        self._database = database
        self._port = port
        self._clock = clock
        self._identity = Identity(values.secret(database, "link_key"))

    async def run(self, socket: WebSocket) -> BrowserRow:
        hello = Hello.model_validate_json(await receive_text(socket))
        transcript = Transcript(
            hello.mode, self._port, hello.key, hello.nonce, self._identity.public, secrets.token_hex(32)
        )
        return await (self._pair if hello.mode == "pair" else self._resume)(socket, transcript)

    async def _pair(self, socket: WebSocket, transcript: Transcript) -> BrowserRow:
        key = browsers.offered_key(self._database, self._clock())
        if key is None:
            raise Unproven("its pairing token is used or expired; `tabgrant pair` prints a new one")
        answer = await _challenge(socket, transcript, token_proof(key, transcript.spoken_by("companion")))
        if not hmac.compare_digest(answer.proof, token_proof(key, transcript.spoken_by("browser"))):
            raise Unproven("it does not hold the pairing token")
        browser = BrowserRow(
            id=secrets.token_hex(4),
            name=answer.name,
            public_key=transcript.browser_key,
            trusted=answer.trusted,
            paired_at=self._clock(),
        )
        if not browsers.accept_pairing(self._database, key, browser):
            raise Unproven("its pairing token is no longer open")
        log.info("Paired %s %s", browser.name, browser.id)
        return browser

    async def _resume(self, socket: WebSocket, transcript: Transcript) -> BrowserRow:
        # An unknown key gets our proof too: only then may the extension believe that it was unpaired.
        answer = await _challenge(socket, transcript, self._identity.sign(transcript.spoken_by("companion")))
        browser = browsers.with_key(self._database, transcript.browser_key)
        if browser is None:
            raise Unproven("it is not paired")
        if not is_signed(browser.public_key, transcript.spoken_by("browser"), answer.proof):
            raise Unproven("its signature is wrong")
        return browser


async def _challenge(socket: WebSocket, transcript: Transcript, proof: str) -> Proof:
    challenge = Challenge(key=transcript.companion_key, nonce=transcript.companion_nonce, proof=proof)
    await socket.send_text(challenge.model_dump_json())
    return Proof.model_validate_json(await receive_text(socket))


async def receive_text(socket: WebSocket) -> str:
    """A binary frame reads as empty text, which no message matches."""
    frame = await socket.receive()
    if frame["type"] == "websocket.disconnect":
        raise WebSocketDisconnect(frame["code"])
    return frame.get("text") or ""
