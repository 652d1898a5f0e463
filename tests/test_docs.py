"""The docs point only at things that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROMISES = re.findall(
    r"^(\d+)\. (.*?)(?=^\d+\. |^#)", (ROOT / "docs/security.md").read_text(), re.MULTILINE | re.DOTALL
)


def test_the_promises_are_numbered_in_order():
    assert PROMISES
    assert [int(number) for number, _ in PROMISES] == list(range(1, len(PROMISES) + 1))


@pytest.mark.parametrize("promise", [text for _, text in PROMISES], ids=[number for number, _ in PROMISES])
def test_each_promise_is_held_by_tests_that_exist(promise):
    named = re.findall(r"^ +- `([^`:]+)(?:::(\w+))?`$", promise, re.MULTILINE)

    assert named
    for file, test in named:
        source = (ROOT / "tests" / file).read_text()
        assert re.search(rf"def {test}\(" if test else r"\btest[_(]", source), (
            f"{file} has no {test or 'test'}"
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_between_pages_leads_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text())
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([\w./-]*)(?:#([\w-]+))?[)"]', prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
