"""One connection's memory of one loaded page: the reads that it can continue, and what it has already seen."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from companion.access.captures import Capture, CaptureLost, Feed
from companion.access.refusals import Code, Refusal
from companion.reading import views
from companion.reading.blocks import CaptureRequest, View
from companion.reading.changes import Baseline
from companion.reading.listings import Omission
from companion.reading.matches import Findings, find, merge_findings
from companion.reading.sections import Sections
from companion.reading.transcript import Transcriber, Transcript

__all__ = ["Document", "Excerpt", "Findings", "Position", "ReadOptions", "merge_findings"]

Position = tuple[int | str, ...]
T = TypeVar("T")

MOST_HELD = 8
MOST_HELD_CHARACTERS = 12_000_000
ATTEMPTS = 3
SHORTEST_POLL_SECONDS = 0.25

KEEPS_CHANGING = "The page kept changing while it was read. Ask the person to let it settle, then retry."
NO_SUCH_SECTION = "That section is not on this page now. Read with view outline for current section ids."
WHEN_EMPTY = {
    View.SELECTION: "Nothing is highlighted. Ask the person to select the text, or use view main.",
    View.CONTROLS: "The page shows no links, buttons or fields.",
    View.CHANGES: "Nothing new since your last read. Set wait_seconds to wait for something.",
}
NOT_READ_BEFORE = (
    "Your last read stopped before the end, so anything new there is in the section named not_read_before. "
    "From now on, view changes covers the whole page: call it again for new messages."
)
NO_TEXT = "The page shows no readable text. If it is still loading, use view changes with wait_seconds."


@dataclass(frozen=True)
class ReadOptions:
    view: View = View.MAIN
    section: str | None = None
    links: bool = False
    wait_seconds: float = 0


@dataclass(frozen=True)
class Excerpt:
    text: str
    next: Position | None
    omitted: list[Omission]
    hint: str | None
    # To be called once the text is sure to reach the client: `changes` then counts from this read.
    mark_read: Callable[[], None] = field(default=lambda: None, compare=False)


@dataclass
class _Reading:
    transcript: Transcript
    # Captures and writes the next stage. None once the text is complete, which frees the page.
    advance: Callable[[int], Awaitable[None]] | None = None
    baseline: Baseline | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def reach(self, offset: int, limit: int) -> None:
        async with self.lock:
            while self.advance and not self.transcript.can_serve(offset, limit):
                await self.advance(offset + limit)
            if self.transcript.complete:
                self.advance = None


class Document:
    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._salt = secrets.randbits(32)
        self._baseline: Baseline | None = None
        # Least recently used first.
        self._held: dict[str, _Reading] = {}

    async def read(self, options: ReadOptions, max_chars: int, news: asyncio.Event | None = None) -> Excerpt:
        """Reads that share `news` stop waiting for changes as soon as one of them has some."""
        reading = await self._afresh(lambda: self._start(options, max_chars, news or asyncio.Event()))
        excerpt = self._excerpt(
            secrets.token_hex(3), reading, 0, max_chars, WHEN_EMPTY.get(options.view, NO_TEXT)
        )
        baseline = reading.baseline

        def mark_read() -> None:
            self._baseline = baseline or self._baseline

        return replace(excerpt, mark_read=mark_read)

    async def resume(self, position: Position, max_chars: int) -> Excerpt:
        match position:
            case (str(name), int(offset)) if (
                name in self._held and 0 <= offset < self._held[name].transcript.length
            ):
                reading = self._held[name]
            case _:
                raise Refusal(Code.BAD_CURSOR)
        try:
            await reading.reach(offset, max_chars)
        except CaptureLost:
            raise Refusal(Code.BAD_CURSOR) from None
        await self._capture(CaptureRequest(mode="confirm"))
        return self._excerpt(name, reading, offset, max_chars, None)

    async def find(self, query: str, max_results: int) -> Findings:
        async def attempt() -> Findings:
            feed = Feed(self._capture)
            return await feed.finish(
                lambda: find(feed.page, Sections(feed.page, self._salt), query, max_results)
            )

        return await self._afresh(attempt)

    async def _afresh(self, attempt: Callable[[], Awaitable[T]]) -> T:
        for _ in range(ATTEMPTS):
            try:
                return await attempt()
            except CaptureLost:
                continue
        raise Refusal(Code.PAGE_BUSY, KEEPS_CHANGING)

    async def _start(self, options: ReadOptions, max_chars: int, news: asyncio.Event) -> _Reading:
        view, links = options.view, options.links
        if options.section:
            return _Reading(await self._section(options.section.strip().lower(), links))
        if view is View.CHANGES:
            return await self._changes(options, news)
        if view in (View.MAIN, View.FULL):
            reading = self._staged(Feed(self._capture, links=links), main_only=view is View.MAIN)
            await reading.reach(0, max_chars)
            return reading
        if view is View.OUTLINE:
            feed = Feed(self._capture)
            return _Reading(await feed.finish(lambda: views.outline(feed.page, self._salt)))
        selecting = view is View.SELECTION
        feed = Feed(self._capture, "selection" if selecting else "controls", links=links)
        return _Reading(
            await feed.finish(lambda: (views.selection if selecting else views.controls)(feed.page))
        )

    def _staged(self, feed: Feed, *, main_only: bool) -> _Reading:
        transcript, baseline = Transcript(), Baseline()
        transcriber = Transcriber(feed.page, self._salt, main_only=main_only)

        def write() -> None:
            baseline.catch_up(feed.page)
            transcriber.write_stage(transcript)

        async def advance(wanted: int) -> None:
            await feed.settled()
            if not feed.page.complete:
                await feed.advance(write, wanted)

        return _Reading(transcript, advance, baseline)

    async def _section(self, section: str, links: bool) -> Transcript:
        feed = Feed(self._capture, links=links)
        while not feed.page.complete:
            if transcript := await feed.advance(lambda: views.section(feed.page, self._salt, section)):
                return transcript
        raise Refusal(Code.BAD_CURSOR, NO_SUCH_SECTION)

    async def _changes(self, options: ReadOptions, news: asyncio.Event) -> _Reading:
        # Mutation observers miss most ways in which text appears, so waiting means looking again.
        deadline = time.monotonic() + options.wait_seconds
        before = self._baseline
        while True:
            began = time.monotonic()
            try:
                transcript, baseline = await self._compare(before, options.links)
            except CaptureLost:
                if began >= deadline:
                    raise
                await asyncio.sleep(SHORTEST_POLL_SECONDS)
                continue
            now = time.monotonic()
            if transcript.length:
                news.set()
            # Waiting would miss whatever arrives beyond the place where the earlier read stopped.
            if news.is_set() or now >= deadline or (before and not before.complete):
                return _Reading(transcript, baseline=baseline)
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    min(deadline - now, max(SHORTEST_POLL_SECONDS, 3 * (now - began)))
                ):
                    await news.wait()

    async def _compare(self, before: Baseline | None, links: bool) -> tuple[Transcript, Baseline]:
        feed = Feed(self._capture, links=links)
        return await feed.finish(lambda: views.changes(feed.page, self._salt, before))

    def _excerpt(
        self, name: str, reading: _Reading, offset: int, limit: int, when_empty: str | None
    ) -> Excerpt:
        text, omitted, more = reading.transcript.serve(offset, max(limit, 1))
        if more or name in self._held:
            self._hold(name, reading)
        hint = None if text else when_empty
        if any(each["kind"] == "not_read_before" for each in omitted):
            hint = NOT_READ_BEFORE
        return Excerpt(text, (name, offset + len(text)) if more else None, omitted, hint)

    def _hold(self, name: str, reading: _Reading) -> None:
        held = self._held
        held.pop(name, None)
        held[name] = reading
        while len(held) > MOST_HELD or (
            len(held) > 1 and sum(each.transcript.length for each in held.values()) > MOST_HELD_CHARACTERS
        ):
            del held[next(iter(held))]
