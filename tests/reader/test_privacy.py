import json
import re

import pytest

from tests.harness.site import PAGES

pytestmark = pytest.mark.every_browser

VIEWS = ("changes", "main", "full", "outline", "selection", "controls")
HIDDEN = (PAGES / "hidden.html").read_text(encoding="utf-8")
VISIBLE = (PAGES / "visible.html").read_text(encoding="utf-8")
# Puts the whole page inside a closed shadow root, or a frame, and resolves once every frame has loaded.
MOVE = """
const [html, place] = arguments;
const load = (frame) => new Promise((done) => frame.addEventListener("load", done));
const loaded = (frames) => Promise.all([...frames].map(load));
document.body.replaceChildren();
if (place === "frame") {
  const frame = Object.assign(document.createElement("iframe"), { srcdoc: html, width: 900, height: 500 });
  return loaded([document.body.appendChild(frame)]).then(() => true);
}
const root = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" });
root.setHTMLUnsafe(html);
for (const box of root.querySelectorAll(".scrolled")) box.scrollTop = 9999;
return loaded(root.querySelectorAll("iframe[srcdoc]")).then(() => true);
"""


def everything_about(page):
    answers = [page.read(view=view, links=True) for view in VIEWS]
    answers += [page.find(query) for query in ("LEAK", "e", "leak draft hidden")]
    sections = set(re.findall(r'section(?:": "| )([\w.+-]+)', json.dumps(answers)))
    answers += [page.read(section=section, links=True) for section in sections]
    return json.dumps([answers, page.client.tabs()], ensure_ascii=False)


def test_nothing_hidden_or_typed_is_in_any_view_match_title_or_url(share):
    page = share("/hidden.html")
    page.tab.run("getSelection().selectAllChildren(document.body)")
    assert "WANT_END" in page.text("selection")
    seen = everything_about(page)
    assert re.findall(r"LEAK\w*|[\U000e0000-\U000e007f]", seen) == []
    assert "WANT_START" in seen and "https://apply.test/job/7)" in seen

    for place in ("shadow", "frame"):
        page.tab.run(MOVE, HIDDEN, place)
        seen = everything_about(page)
        assert re.findall(r"LEAK\w*", seen) == [], place
        assert "WANT_END" in seen


def test_text_that_only_looks_hidden_is_all_kept(share):
    page = share("/visible.html")
    wanted = set(re.findall(r"WANT_\w+", VISIBLE))
    assert wanted - set(re.findall(r"WANT_\w+", page.text())) == set()
    for place in ("shadow", "frame"):
        page.tab.run(MOVE, VISIBLE, place)
        assert wanted - set(re.findall(r"WANT_\w+", page.text())) == set(), place


def test_frames_of_other_sites_and_frames_that_moved_on_are_named_but_not_read(share, site):
    site.put("/first", "<p>First thread</p>")
    site.put("/second", "<p>LEAK_SECOND</p>")
    other = site.put("/other", "<p>LEAK_OTHER</p>", host="other.test")
    site.put(
        "/frames",
        f"""<iframe src="/first"></iframe><iframe src="/first"></iframe><iframe src="{other}?token=LEAK"></iframe>
        <div id="host"><template shadowrootmode="open"><iframe src="/first"></iframe></template></div>""",
    )
    page = share("/frames")
    before = page.read(view="full")
    assert before["text"].count("First thread") == 3
    assert before["omitted"] == [{"kind": "other_site_frame", "name": f"other.test:{site.port}"}]

    page.tab.run(
        """const loaded = (frame) => new Promise((done) => frame.addEventListener("load", done));
        const [loading, pushing] = document.querySelectorAll("iframe");
        for (const frame of [pushing, document.getElementById("host").shadowRoot.firstChild]) {
          frame.contentWindow.history.pushState(null, "", "/third");
          frame.contentDocument.body.textContent = "LEAK_PUSHED";
        }
        const added = document.body.appendChild(document.createElement("iframe"));
        loading.src = added.src = "/second";
        return Promise.all([loaded(loading), loaded(added)]).then(() => true);"""
    )
    assert "LEAK" not in everything_about(page)
    assert {"kind": "navigated_frame"} in page.read()["omitted"]


RESTYLED = """<style id="rules">.veiled, .tick + p { position: relative }
.tick:checked + p::after { content: ""; position: absolute; inset: 0; background: #fff }</style>
<input type="checkbox" class="tick"><p>LEAK_TICKED</p>
<p class="gone">LEAK_GONE</p><p><span class="pale" style="display:contents">LEAK_PALE</span></p>
<p class="veiled">LEAK_VEILED</p><p class="first">LEAK_FIRST_LINE</p><p class="late" style="display:none">WANT_LATE</p>"""
TICK = "(frames[0]?.document ?? document).querySelector('.tick').checked = true"
RESTYLE = """
const rules = [".gone { opacity: 0 }", ".pale { color: #fff }", ".first::first-line { color: transparent }",
  ".veiled::after { content: ''; position: absolute; inset: 0; background: #fff }", ".late { display: block !important }"];
const page = frames[0]?.document ?? document;
for (const rule of rules) page.getElementById("rules").sheet.insertRule(rule);
"""


@pytest.mark.parametrize("framed", [False, True], ids=["page", "frame"])
def test_a_change_of_style_alone_shows_in_the_next_read(share, site, framed):
    site.put("/restyled", RESTYLED)
    site.put("/framed", '<iframe src="/restyled" width="600" height="400"></iframe>')
    page = share("/framed" if framed else "/restyled")
    assert "LEAK_TICKED" in page.text()
    page.tab.run(TICK)
    assert page.text().split() == ["LEAK_GONE", "LEAK_PALE", "LEAK_VEILED", "LEAK_FIRST_LINE"]
    page.tab.run(RESTYLE)
    assert page.text() == "WANT_LATE"
