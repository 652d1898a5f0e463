"""The text of one read, written stage by stage as its capture arrives."""

from bisect import bisect_right

from companion.reading.content import Content
from companion.reading.listings import Omission, omitted_notes, omitted_regions
from companion.reading.markdown import Markdown
from companion.reading.page import Page
from companion.reading.paging import cut
from companion.reading.sections import Sections

# `main` is chosen on the whole page unless the part captured so far already holds this much of it.
ENOUGH_MAIN = 20_000
LONGEST_HELD_ROW = 500


class Transcript:
    def __init__(self) -> None:
        self.length = 0
        self.complete = False
        self._starts: list[int] = []
        self._texts: list[str] = []
        self._omitted: list[list[Omission]] = []

    def append(self, text: str, omitted: list[Omission], *, last: bool) -> None:
        self._starts.append(self.length)
        self._texts.append(text)
        self._omitted.append(omitted)
        self.length += len(text)
        self.complete = last

    def can_serve(self, offset: int, limit: int) -> bool:
        # One character more shows whether the cut would fall inside a grapheme, and that something follows.
        return self.complete or self.length > offset + limit

    def serve(self, offset: int, limit: int) -> tuple[str, list[Omission], bool]:
        """The text from `offset`, what was left out of the stages that begin in it, and whether more follows."""
        first = bisect_right(self._starts, offset) - 1
        window = "".join(
            text[max(offset - start, 0) : offset + limit + 1 - start]
            for start, text in zip(self._starts[first:], self._texts[first:], strict=True)
            if start <= offset + limit
        )
        end = offset + cut(window, limit)
        more = end < self.length
        omitted = [
            omission
            for start, omissions in zip(self._starts, self._omitted, strict=True)
            if offset <= start and (start < end or not more)
            for omission in omissions
        ]
        return window[: end - offset], omitted, more


class Transcriber:
    """Writes the `main` or `full` view. Stages have fixed sizes, so the text never depends on how it is paged."""

    def __init__(self, page: Page, salt: int, *, main_only: bool) -> None:
        self._page = page
        self._salt = salt
        self._main_only = main_only
        self._markdown = Markdown(page)
        self._blocks_done = 0
        self._notes_done = 0

    def write_stage(self, transcript: Transcript) -> None:
        page, first, end = self._page, self._blocks_done, self._settled_end()
        blocks, notes = page.blocks[first:end], page.notes[self._notes_done :]
        omitted = []
        if self._main_only:
            content = Content(page)
            blocks = [block for block in blocks if content.kept[block.index]]
            if not first and not page.complete and sum(len(block.text) + 3 for block in blocks) < ENOUGH_MAIN:
                return
            regions = [
                region for region in content.left_out() if region.box.end > first and region.box.first < end
            ]
            omitted = omitted_regions(page, regions, end - first - len(blocks), Sections(page, self._salt))
            # A closed menu inside a region that is itself left out needs no mention of its own.
            notes = [
                note
                for note in notes
                if note.kind not in ("collapsed", "clipped")
                or not note.box.end
                or 1 in content.kept[note.box.first : note.box.end]
            ]
        self._blocks_done, self._notes_done = end, len(page.notes)
        text = self._markdown.write(blocks, last=page.complete)
        transcript.append(text, omitted + omitted_notes(notes), last=page.complete)

    def _settled_end(self) -> int:
        """A table's last row may still be missing cells, so it waits for the next stage."""
        page = self._page
        row = page.blocks[-1].box.row if page.blocks and not page.complete else None
        if row and row.end - row.first <= LONGEST_HELD_ROW:
            return max(row.first, self._blocks_done)
        return len(page.blocks)
