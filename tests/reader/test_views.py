import json
import re

import pytest

from tests.harness.client import refused


@pytest.mark.every_browser
def test_selection_gives_only_what_is_highlighted_in_the_page_a_frame_or_a_shadow_root(stage):
    stage.show(
        "<p>Before the start</p><p hidden>unseen</p><h2>The end and after</h2>"
        '<div id="host"><template shadowrootmode="open"><p>In the shadow</p></template></div>'
    )
    assert "highlighted" in stage.read(view="selection")["hint"]
    stage.tab.run(
        "getSelection().setBaseAndExtent(document.body.firstChild.firstChild, 7, document.querySelector('h2').firstChild, 7)"
    )
    assert stage.text("selection") == "the start\n\n## The end"
    stage.tab.run(
        """const text = document.getElementById("host").shadowRoot.firstChild.firstChild;
        getSelection().setBaseAndExtent(text, 3, text, 13);"""
    )
    assert stage.text("selection") == "the shadow"
    stage.tab.run(
        """getSelection().removeAllRanges();
        const frame = Object.assign(document.createElement("iframe"), { srcdoc: "In the frame" });
        return new Promise((done) => document.body.appendChild(frame).addEventListener("load", done)).then(() => {
          const text = frame.contentDocument.body.firstChild;
          frame.contentWindow.getSelection().setBaseAndExtent(text, 7, text, 12);
        });"""
    )
    assert stage.text("selection") == "frame"


@pytest.mark.every_browser
def test_controls_gives_kinds_and_drawn_labels_but_no_values(stage, site):
    stage.show(
        """<a href="/jobs?page=2&trk=x">Next <b>page</b></a><button>Save</button><button hidden>unseen</button>
        <label>Name <input value="unseen"></label><input id="mail" value="unseen"><label for="mail">Email</label>
        <input placeholder="City"><input type="password" aria-label="unseen"><input type="submit" value="Send">
        <label><input type="checkbox" checked style="display:none">Remote</label>
        <span id="size">Size</span><select aria-labelledby="size"><option>unseen</select>"""
    )
    assert stage.text("controls", links=True).splitlines() == [
        f"- link: [Next page]({site.url('/jobs?page=2')})",
        "- button: Save",
        "- field: Name",
        "- field: Email",
        "- field: City",
        "- password (no visible label)",
        "- button: Send",
        "- checkbox: Remote",
        "- select: Size",
    ]


def test_a_section_from_the_outline_is_read_afresh_after_the_page_has_shifted(stage):
    stage.show(
        "<h1>Guide</h1><h2>Pay</h2><p>Monthly</p><h3>Bonus</h3><p>Yearly</p><h2>Leave</h2><p>Ample</p>"
    )
    section = re.search(r"^## Pay \[section (\S+), 21 chars]$", stage.text("outline"), re.MULTILINE)[1]
    stage.tab.run("document.body.prepend('News'); document.querySelector('p').append(' in euros')")
    assert stage.read(section=section)["text"] == "## Pay\n\nMonthly in euros\n\n### Bonus\n\nYearly"
    stage.show("<p>Gone</p>")
    with refused("bad_cursor"):
        stage.read(section=section)


def test_omitted_names_what_a_person_could_open_or_scroll_to(stage):
    stage.show(
        """<p>Intro</p><button aria-expanded="false">Past roles</button><canvas width="400" height="300"></canvas>
        <div style="margin-top:2000px;height:200px;opacity:0">unseen</div>"""
    )
    assert stage.read(view="full")["omitted"] == [
        {"kind": "collapsed", "name": "Past roles"},
        {"kind": "canvas"},
        {"kind": "not_yet_shown"},
    ]


@pytest.mark.every_browser
def test_a_lock_screen_hides_the_page_under_it_but_a_dimmed_dialog_does_not(stage):
    page = '<div style="overflow:auto;height:50px"><p>Balance</p><p style="margin-top:900px">More</p></div>{}'
    cover = '<div><div style="position:fixed;inset:0;background:{}">Locked</div></div>'
    locked = stage.show(page.format(cover.format("#eee"))).read(view="full")
    assert (locked["text"], locked["omitted"][0]) == ("Locked", {"kind": "covered"})
    assert stage.show(page.format(cover.format("#0008"))).text() == "Balance\n\nMore\n\nLocked"


def test_the_tool_list_stays_under_4000_characters(stage):
    listed = stage.client.run(lambda session: session.list_tools())
    tools = [tool.model_dump(by_alias=True, exclude_none=True) | tool.meta for tool in listed.tools]
    assert (
        len(tools) == 4
        and len(json.dumps({"tools": tools}, separators=(",", ":"), ensure_ascii=False)) < 4000
    )
