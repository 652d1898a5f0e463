"""Every message on the link, each one JSON text frame. docs/architecture.md gives their order."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from companion.access.approvals import HeldCall
from companion.access.grants import MOST_GRANTS, Grant
from companion.access.policies import Policies, Policy, Tool
from companion.access.refusals import CommandCode
from companion.reading.blocks import CaptureRequest, View

SUBPROTOCOL = "tabgrant.v1"
UNPROVEN = 4001
REPLACED = 4002
MALFORMED = 4003

# Bytes travel as lower-case hex. Keys are uncompressed P-256 points.
Key = Annotated[str, Field(pattern="^04[0-9a-f]{128}$")]
Nonce = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
ProofBytes = Annotated[str, Field(pattern="^([0-9a-f]{64}){1,2}$")]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True, cache_strings=False)


# The handshake.


class Hello(Message):
    type: Literal["hello"]
    mode: Literal["pair", "resume"]
    key: Key
    nonce: Nonce


class Challenge(Message):
    type: Literal["challenge"] = "challenge"
    key: Key
    nonce: Nonce
    proof: ProofBytes


class Proof(Message):
    type: Literal["proof"]
    proof: ProofBytes
    name: Literal["Firefox", "Chromium"]
    trusted: bool


class Welcome(Message):
    type: Literal["welcome"] = "welcome"


# What the person asks for, through the extension's own pages.


class LookUpSignIn(Message):
    name: Literal["look_up_sign_in"]
    code: str = Field(max_length=200)


class ApproveSignIn(Message):
    name: Literal["approve_sign_in"]
    id: str
    policy: Literal[Policy.ALLOW, Policy.ASK]


class DenySignIn(Message):
    name: Literal["deny_sign_in"]
    id: str


class AnswerCall(Message):
    name: Literal["answer_call"]
    id: str
    allow: bool


class SetPolicy(Message):
    name: Literal["set_policy"]
    connection: str
    tool: Tool
    policy: Policy


class Revoke(Message):
    name: Literal["revoke"]
    connection: str | None  # None revokes them all.


class RotateKey(Message):
    name: Literal["rotate_key"]
    key: Key


class PreviewPage(Message):
    name: Literal["preview"]
    handle: str
    view: Literal[View.MAIN, View.FULL]


class Plain(Message):
    name: Literal["forget", "activity", "clear_activity"]


Order = (
    LookUpSignIn
    | ApproveSignIn
    | DenySignIn
    | AnswerCall
    | SetPolicy
    | Revoke
    | RotateKey
    | PreviewPage
    | Plain
)


# From the extension.


class State(Message):
    type: Literal["state"]
    paused: bool
    grants: list[Grant] = Field(max_length=MOST_GRANTS)


class Command(Message):
    type: Literal["command"]
    id: int
    order: Order = Field(discriminator="name")


class Captured(Message):
    type: Literal["captured"]
    id: int
    # A CapturePart as JSON text. It comes from the page's process, so it is never spliced into a message.
    part: str


class NotCaptured(Message):
    type: Literal["not_captured"]
    id: int
    code: Literal["paused", "not_shared", "page_busy"]


class Ping(Message):
    type: Literal["ping"]


Incoming = State | Command | Captured | NotCaptured | Ping
INCOMING: TypeAdapter[Incoming] = TypeAdapter(
    Annotated[Incoming, Field(discriminator="type")], config=ConfigDict(cache_strings=False)
)


# From the companion.


class ConnectionCard(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    name: str
    callback: str
    approved_at: float
    policies: Policies


class Overview(Message):
    type: Literal["overview"] = "overview"
    connections: list[ConnectionCard]
    held: list[HeldCall]
    origins: tuple[str, ...]
    public_url: str | None
    local_url: str


class Capture(Message):
    type: Literal["capture"] = "capture"
    id: int
    handle: str
    document: int
    connection: str | None  # None for the person's own preview.
    request: CaptureRequest


class Cancel(Message):
    type: Literal["cancel"] = "cancel"
    id: int


class Reply(Message):
    type: Literal["reply"] = "reply"
    id: int
    value: object = None
    error: CommandCode | None = None


class Pong(Message):
    type: Literal["pong"] = "pong"
