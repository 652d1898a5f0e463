import pytest

from tests.harness.site import PAGES

pytestmark = pytest.mark.every_browser


@pytest.mark.parametrize("page", sorted((PAGES / "markdown").glob("*.html")), ids=lambda page: page.stem)
def test_a_page_reads_as_its_expected_markdown(stage, page):
    expected = page.with_suffix(".md").read_text(encoding="utf-8").removesuffix("\n")
    assert stage.show(page.read_text(encoding="utf-8")).text() == expected


def test_links_keep_their_labels_and_give_a_cards_address_once(stage, site):
    stage.show('<p>Go!<a href="/a_(b)?id=7">see [1]</a></p><a href="/card"><h2>Title</h2><p>Teaser</p></a>')
    assert stage.text() == "Go!see [1]\n\n## Title\n\nTeaser"
    assert stage.text(links=True) == (
        f"Go\\![see \\[1\\]]({site.url('/a_%28b%29?id=7')})\n\n## [Title]({site.url('/card')})\n\nTeaser"
    )


def test_a_word_under_ruby_is_found_with_its_sentence_and_by_its_reading(stage):
    stage.show("<p><ruby>大<rt>おお</rt>阪<rt>さか</rt></ruby>に住む</p>")
    assert [stage.find(query)["total"] for query in ("大阪", "大阪に住む", "おおさか")] == [1, 1, 1]


def test_a_large_editor_is_named_though_its_text_is_withheld(stage):
    page = stage.show("<h1>Notes</h1><div contenteditable style='height:400px'>Draft</div>").read()
    assert (page["text"], page["omitted"]) == ("# Notes", [{"kind": "editable"}])


def test_a_drop_down_is_listed_by_its_label_not_its_choice(stage):
    stage.show("<label for=a>Veteran</label><button id=a aria-haspopup=listbox>Yes</button>")
    assert stage.text("controls") == "- select: Veteran"


def test_a_dark_page_keeps_its_text_and_hides_what_matches_its_background(stage):
    stage.show("<style>html { color-scheme: dark }</style><p>Shown</p><p style='color:#161619'>unseen</p>")
    assert stage.text() == "Shown"


def test_a_tables_foot_comes_last_wherever_it_is_written(stage):
    stage.show("<table><tfoot><tr><td>Total<td>3<thead><tr><th>Item<th>Cost<tbody><tr><td>Tea<td>3</table>")
    assert stage.text() == "| Item | Cost |\n| --- | --- |\n| Tea | 3 |\n| Total | 3 |"


def test_the_name_of_an_icon_is_not_a_word(stage):
    stage.show(
        """<i style="font-family:'Material Icons'">chevron_right</i>
        <i style="font-family:Lexicon,'Noto Sans Symbols'">snake_case</i>"""
    )
    assert stage.text() == "snake_case"


def test_text_far_below_a_clamp_is_named_as_clipped(stage):
    stage.show("<div style='max-height:60px;overflow:hidden'>Near<p style='margin-top:900px'>Far</p></div>")
    page = stage.read()
    assert (page["text"], page["omitted"]) == ("Near", [{"kind": "clipped"}])


def test_an_alert_and_a_reviewers_comment_belong_to_the_main_text(stage):
    description = "A long description of the change. " * 60
    stage.show(
        f"""<div role=alert>Merge failed</div>
        <main><h1>Fix</h1><p>{description}</p><div class=review-comment>Please rename it</div></main>"""
    )
    text = stage.text("main")
    assert text.startswith("Merge failed") and text.endswith("Please rename it")
