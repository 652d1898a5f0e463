import pytest

from companion.reading.repeats import without_repeats

ABOUT = "Larkspur keeps the records of four hundred clinics, and has done so for twenty years. " * 4
CUT = "Larkspur keeps the records of four hundred… [as in tab a]"


def test_a_long_passage_is_given_once_and_keeps_its_place_in_later_tabs():
    texts = {name: f"# Job {name}\n\n{ABOUT}\n\nPay: {name}\n\nRemote" for name in "abc"}
    assert without_repeats(texts) == {
        "a": texts["a"],
        "b": f"# Job b\n\n{CUT}\n\nPay: b\n\nRemote",
        "c": f"# Job c\n\n{CUT}\n\nPay: c\n\nRemote",
    }


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ABOUT + "€90,000", ABOUT + "€95,000"),
        (f"{ABOUT}\n\n{ABOUT}", "Another page"),
        (f"{ABOUT}One\n\n{ABOUT}Two", f"{ABOUT}Two"),
        (f"| Pay |\n| --- |\n| {ABOUT} |",) * 2,
        (f"```\nstart\n\n{ABOUT}\n\nend\n```",) * 2,
        (f"- {ABOUT}\n  ```\n  code\n  ```",) * 2,
    ],
    ids=[
        "one figure differs",
        "within one tab",
        "the opening is ambiguous",
        "table",
        "code",
        "code in a list",
    ],
)
def test_other_text_stays_whole(first, second):
    assert without_repeats({"a": first, "b": second}) == {"a": first, "b": second}
