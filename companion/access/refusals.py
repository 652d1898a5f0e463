"""Why a client's call, or a command from the extension, was refused."""

from enum import StrEnum
from typing import Literal


class Code(StrEnum):
    """In order of precedence."""

    RATE_LIMITED = "rate_limited"
    PAUSED = "paused"
    BLOCKED = "blocked"
    BROWSER_OFFLINE = "browser_offline"
    NOT_SHARED = "not_shared"
    DENIED = "denied"
    APPROVAL_TIMEOUT = "approval_timeout"
    BAD_CURSOR = "bad_cursor"
    PAGE_BUSY = "page_busy"


ADVICE = {
    Code.RATE_LIMITED: "Too many calls. Wait a minute, or ask the person to answer the calls that are waiting.",
    Code.PAUSED: "Tabgrant is paused. Ask the person to press Resume in its popup and share the page again.",
    Code.BLOCKED: "The person has blocked this tool. Ask them to change that in the Tabgrant popup.",
    Code.BROWSER_OFFLINE: "The browser is not connected. Ask the person to open it and check the Tabgrant popup.",
    Code.NOT_SHARED: 'That tab is not shared. Call list_tabs, or ask the person to press "Share this page".',
    Code.DENIED: "The person denied this call. Do not retry unless they ask you to.",
    Code.APPROVAL_TIMEOUT: 'Nobody answered. Ask the person to press "Allow once" in the popup, then retry.',
    Code.BAD_CURSOR: "That cursor no longer works. Read the page again without a cursor.",
    Code.PAGE_BUSY: "The page did not answer. Ask the person to let it finish loading, then retry.",
}


class Refusal(Exception):
    def __init__(self, code: Code, advice: str | None = None) -> None:
        super().__init__(f"{code}: {advice or ADVICE[code]}")
        self.code = code


CommandCode = Literal["unknown_code", "too_many_guesses", "gone", "not_saved", "paused", "page_busy"]


class CommandError(Exception):
    """The extension shows its own sentence for the code."""

    def __init__(self, code: CommandCode) -> None:
        super().__init__(code)
        self.code = code
