"""The views that are written in one go, from a page that holds all they need."""

from companion.reading import listings
from companion.reading.changes import Baseline, appeared
from companion.reading.content import Content
from companion.reading.listings import Omission, omitted_notes
from companion.reading.markdown import Markdown
from companion.reading.page import Page
from companion.reading.sections import Sections
from companion.reading.transcript import Transcriber, Transcript


def outline(page: Page, salt: int) -> Transcript:
    return _whole(listings.outline(page, Content(page), Sections(page, salt)), omitted_notes(page.notes))


def controls(page: Page) -> Transcript:
    return _whole(listings.controls(page), _unread(page))


def selection(page: Page) -> Transcript:
    return _whole(Markdown(page).write(page.blocks), _unread(page))


def section(page: Page, salt: int, name: str) -> Transcript | None:
    """None if the section is not on the page, or may go on beyond the part captured so far."""
    sections = Sections(page, salt)
    if name == sections.leftovers_id:
        if not page.complete:
            return None
        kept = Content(page).kept
        return _whole(Markdown(page).write([block for block in page.blocks if not kept[block.index]]), [])
    found = sections.locate(name)
    if not found or (found[1] == len(page.blocks) and not page.complete):
        return None
    first, end = found
    # A frame has no text of its own, so it is placed by the nearest box that has.
    places = [(note, next((box for box in note.box.lineage() if box.end), note.box)) for note in page.notes]
    notes = [note for note, box in places if box.first < end and box.end > first]
    return _whole(Markdown(page).write(page.blocks[first:end]), omitted_notes(notes))


def changes(page: Page, salt: int, before: Baseline | None) -> tuple[Transcript, Baseline]:
    now = Baseline()
    now.catch_up(page)
    if before is None:
        transcript = Transcript()
        Transcriber(page, salt, main_only=True).write_stage(transcript)
        return transcript, now
    blocks, compared = appeared(before, page)
    omitted = _unread(page)
    if compared < len(page.blocks):
        omitted.append({"kind": "not_read_before", "section": Sections(page, salt).of_rest(compared)})
    return _whole(Markdown(page).write(blocks), omitted), now


def _unread(page: Page) -> list[Omission]:
    return omitted_notes(note for note in page.notes if note.kind not in ("collapsed", "clipped"))


def _whole(text: str, omitted: list[Omission]) -> Transcript:
    transcript = Transcript()
    transcript.append(text, omitted, last=True)
    return transcript
