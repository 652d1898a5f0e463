import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.reading.matches import merge_findings
from tests.reading.pages import PROSE, box, cell, find, note, trees


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("ZURICH cafe", "A Zürich  Café"),
        ("strasse", "Hauptstraße"),
        ("lodz", "Łódź"),
        ("we're", "We’re hiring"),
        ("92000", "up to 92 000 a year"),
        ("front end", "a frontend role"),
        ("c++ (senior)", "C++ (Senior)"),
        ("ｐｙｔｈｏｎ", "Python"),
        ("کتابها", "کتاب\u200cها"),
        (r"1\. `pip`", "1. pip"),
    ],
)
def test_case_accents_and_spacing_do_not_matter(query, text):
    assert find(query, box("p", text)).total == 1


@pytest.mark.parametrize(
    ("query", "text"), [("java", "Raj Avanti"), ("a.c", "abc"), ("कि", "का"), ("か", "が")]
)
def test_other_letters_are_no_match(query, text):
    assert find(query, box("p", text)).total == 0


def test_every_occurrence_in_a_long_page_counts_once():
    assert find("ab cd", *[box("p", "ab cd " * 999)] * 9).total == 999 * 9


def test_a_match_that_is_the_neighbour_of_another_still_brings_the_next_reply():
    said = [("You", "And the salary?"), ("Kim", f"The salary is 90. {PROSE}"), ("Kim", "Correction: 95.")]
    thread = box("list", *[box("item", box("box", sender), box("p", text)) for sender, text in said])
    assert (
        find("salary", thread)
        .matches[1]
        .text.endswith(f"The salary is 90. {PROSE}\n- Kim\n  Correction: 95.")
    )


def test_a_phrase_is_found_across_blocks():
    assert find("pay 70", box("h2", "Pay"), box("p", "70 a day")).total == 1


def test_a_match_in_a_table_comes_with_its_row_and_the_headings():
    rows = [box("row", cell(f"Office number {n}"), cell(f"{n}00 a month")) for n in range(40)]
    (match,) = find(
        "number 20", box("table", box("row", cell("Office", kind="head"), cell("Pay", kind="head")), *rows)
    ).matches
    assert match.text.startswith("| Office | Pay |\n| --- | --- |\n")
    assert "| Office number 20 | 2000 a month |" in match.text and "number 30" not in match.text


def test_matches_far_apart_in_one_long_block_each_get_a_short_passage():
    found = find("needle", box("p", f"{'ß ' * 900}first needle {PROSE * 20}second needle"))
    assert ["first needle" in found.matches[0].text, "second needle" in found.matches[1].text] == [True, True]
    assert all(len(match.text) < 700 for match in found.matches)


def test_without_an_exact_match_passages_are_ranked_and_the_answer_says_so():
    filler = [box("p", f"The team is number {n}. {PROSE}") for n in range(30)]
    found = find("does the company sponsor a visa", *filler, box("p", "Visas are sponsored."), *filler)
    result = merge_findings({"tab": found}, 3)
    assert result["total"] == 0 and "No exact match" in result["hint"]
    assert "Visas are sponsored." in result["matches"][0]["text"]


def test_finding_nothing_names_what_could_not_be_searched():
    result = merge_findings({"tab": find("dental", box("p", "Benefits"), note("collapsed", "Benefits"))}, 3)
    assert (result["matches"], result["omitted"]) == (
        [],
        [{"handle": "tab", "kind": "collapsed", "name": "Benefits"}],
    )


def test_total_counts_past_max_results_and_exact_matches_displace_ranked_ones():
    many = find("long enough", *[box("p", PROSE * 3)] * 50, max_results=2)
    result = merge_findings({"near": find("long enough", box("p", "enough")), "exact": many}, 2)
    assert result["total"] == 150 and "More matches" in result["hint"]
    assert [match["handle"] for match in result["matches"]] == ["exact", "exact"]


@given(trees, st.text(max_size=6) | st.text("ab é", max_size=3))
def test_any_query_on_any_page_gives_a_bounded_answer(tree, query):
    found = find(query, tree, max_results=3)
    assert len(found.matches) <= 3 and (found.matches or not found.total)
