import pytest

from companion.reading.blocks import View
from companion.tools.catalogue import ReadPage


@pytest.mark.parametrize("view", View)
def test_a_call_for_a_section_is_put_to_the_person_as_page_text_whatever_its_view(view):
    call, _ = ReadPage(view=view, section="99ab307", wait_seconds=5).plan("connection")
    assert (call.view, call.wait_seconds) == (View.FULL, 0)
    assert ReadPage(view=view).plan("connection")[0].view == view
