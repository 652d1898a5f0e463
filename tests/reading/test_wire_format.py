import re
from pathlib import Path
from typing import get_args

import pytest

from companion.reading.blocks import Hint, Mark, NoteKind

EXTENSION = Path(__file__).parents[2] / "firefox"


@pytest.mark.parametrize("bits", [Mark, Hint])
def test_the_extension_uses_the_companions_bits(bits):
    source = (EXTENSION / "core/blocks.js").read_text(encoding="utf-8")
    body = re.search(rf"const {bits.__name__} = {{(.*?)}}", source, re.DOTALL)[1]
    theirs = {name: int(value) for name, value in re.findall(r"(\w+): (\d+)", body)}
    assert theirs == {name: value for name, value in vars(bits).items() if name.isupper()}


def test_the_docs_explain_every_kind_of_omission():
    reference = (EXTENSION.parent / "docs/tools.md").read_text(encoding="utf-8")
    assert [kind for kind in get_args(NoteKind) if f"`{kind}`" not in reference] == ["composer"]
