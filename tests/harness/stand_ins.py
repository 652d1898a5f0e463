"""Each end of the link, played by the test, for the cases that a well-behaved end never produces."""

import hashlib
import itertools
import json
import queue
import secrets
import threading
import time
from contextlib import suppress

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve

from companion.link.messages import SUBPROTOCOL
from companion.link.proofs import Identity, Transcript, token_proof
from tests.oauth.flow import Flow


def dial(port, **options):
    usual = {"origin": "moz-extension://test", "subprotocols": [SUBPROTOCOL], "max_size": None}
    return connect(f"ws://127.0.0.1:{port}/", **usual | options).__enter__()


def close_code(socket):
    with suppress(ConnectionClosed):
        while True:
            socket.recv(15)
    return socket.close_code


def token_key(token):
    return hashlib.sha256(bytes.fromhex(token.rpartition("-")[2])).digest()


def grant(handle, *audience, **changes):
    usual = {
        "handle": handle,
        "kind": "page",
        "title": f"Title of {handle}",
        "url": "https://jobs.test/",
        "origin": "https://jobs.test",
        "origins": ["https://jobs.test"],
        "audience": audience,
        "expires_at": time.time() + 1800,
        "document": 0,
        "loading": False,
    }
    return usual | changes


def part(text):
    """A whole capture of one paragraph."""
    return {"state": "done", "boxes": [[-1, "box", 0, 0, 0]], "blocks": [[0, text, [], False]]}


class StandInBrowser:
    """Answers every capture, with no check of its own."""

    def __init__(self, companion):
        self.companion = companion
        self.identity = Identity(secrets.token_bytes(32))
        self.overview = None
        self._ids = itertools.count(1)

    def greet(self, mode="resume", port=None):
        """Says hello. Gives the transcript, for the given port, and the companion's proof."""
        self.socket = dial(self.companion.link_port)
        nonce = secrets.token_hex(32)
        self.send(type="hello", mode=mode, key=self.identity.public, nonce=nonce)
        challenge = json.loads(self.socket.recv(15))
        port = port or self.companion.link_port
        return Transcript(
            mode, port, self.identity.public, nonce, challenge["key"], challenge["nonce"]
        ), challenge["proof"]

    def prove(self, proof, trusted=True):
        self.send(type="proof", proof=proof, name="Firefox", trusted=trusted)

    def pair(self, token=None):
        token = token or self.companion.pairing_token()
        transcript, _ = self.greet("pair")
        self.prove(token_proof(token_key(token), transcript.spoken_by("browser")))
        return self._listen()

    def resume(self):
        transcript, _ = self.greet()
        self.prove(self.identity.sign(transcript.spoken_by("browser")))
        return self._listen()

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def push(self, *grants, paused=False):
        """Returns once the companion has taken it."""
        self.send(type="state", paused=paused, grants=grants)
        self.order("answer_call", id="", allow=False)

    def order(self, name, **fields):
        self.send(type="command", id=next(self._ids), order={"name": name, **fields})
        reply = self._replies.get(timeout=30)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def approve(self, code):
        card = self.order("look_up_sign_in", code=code)["value"]
        return self.order("approve_sign_in", id=card["id"], policy="allow")["value"]

    def flow(self):
        return Flow(httpx.Client(base_url=self.companion.origin, timeout=60, verify=False), self.approve)

    def _listen(self):
        assert json.loads(self.socket.recv(15)) == {"type": "welcome"}
        self._replies = queue.Queue()
        self.listening = threading.Thread(target=self._answer, args=(self.socket, self._replies), daemon=True)
        self.listening.start()
        self.push()
        return self

    def _answer(self, socket, replies):
        try:
            while True:
                try:
                    message = json.loads(socket.recv(20))
                except TimeoutError:
                    self.send(type="ping")
                    continue
                if message["type"] == "reply":
                    replies.put(message)
                elif message["type"] == "overview":
                    self.overview = message
                elif message["type"] == "capture":
                    self.send(
                        type="captured",
                        id=message["id"],
                        part=json.dumps(part(f"Text of {message['handle']}")),
                    )
        except ConnectionClosed as closed:
            replies.put(closed)


class LinkPort:
    """Whatever answers on a link port. `converse(socket)` plays it."""

    def __init__(self, port, converse):
        def handle(socket):
            with suppress(ConnectionClosed):
                converse(socket)

        self._server = serve(handle, "127.0.0.1", port, subprotocols=[SUBPROTOCOL], max_size=None)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()


def relay(socket, port, overheard):
    """Passes every message between an extension and the companion on `port`."""

    def pump(source, target):
        with suppress(ConnectionClosed):
            for message in source:
                overheard.append(message)
                target.send(message)
        target.close(4001 if source.close_code == 4001 else 1000)

    upstream = dial(port)
    threading.Thread(target=pump, args=(upstream, socket), daemon=True).start()
    pump(socket, upstream)
