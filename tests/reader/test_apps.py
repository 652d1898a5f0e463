"""Pages built as job boards and mail apps are."""

import json

from tests.harness.site import PAGES


def test_a_job_page_reads_as_the_job_and_its_conversation_and_names_the_rest(share):
    job = share("/job.html")
    page = job.read()
    assert page["text"] == (PAGES / "job.md").read_text(encoding="utf-8").removesuffix("\n")
    assert [each["kind"] for each in page["omitted"]] == [
        "header",
        "list",
        "footer",
        "collapsed",
        "other_site_frame",
    ]

    listing = job.read(section=page["omitted"][1]["section"], links=True)["text"]
    assert listing.count("- [") == 25 and "/view/7124)" in listing and "verified" not in listing
    assert "LEAK" not in json.dumps([job.read(view=view, links=True) for view in ("full", "controls")])

    found = job.find("SALARY")
    passages = "\n".join(match["text"] for match in found["matches"])
    assert found["total"] == 2 and found["matches"][0]["heading"] == "Larkspur recruiting"
    assert "Recruiter 10:20" in passages and "Correction: we can go up to €97,000." in passages


def test_a_board_in_a_frame_comes_with_its_chat_and_then_its_late_description(share):
    board = share("/board.html")
    text = board.text("main")
    for wanted in ("# Cartographer", "Recruiter 14:02\nAre you free on Thursday?", "Booked for half past."):
        assert wanted in text
    assert "LEAK" not in text and "Terms" not in text

    waiting = board.client.start("read_page", view="changes", wait_seconds=30)
    board.tab.run("frames[0].loadDescription()")
    (page,) = waiting.result(20)["pages"]
    assert page["text"] == "You will redraw the coastline from this year's survey flights."
    assert board.text("changes") == ""


def test_an_open_thread_keeps_every_sender_and_leaves_the_inbox_list_one_call_away(share):
    inbox = share("/inbox.html")
    page = inbox.read()
    for wanted in (
        "Alder hiring Mon 09:15",
        "You Mon 11:40",
        "> Should I prepare",
        "Only a ten-minute talk.",
    ):
        assert wanted in page["text"]
    assert "Reference check" not in page["text"] and "LEAK" not in page["text"]
    (others,) = [each for each in page["omitted"] if each.get("name") == "All messages"]
    assert "Reference check" in inbox.read(section=others["section"])["text"]


def test_a_plain_text_page_keeps_its_lines(share, site):
    site.put("/notes.txt", "# Notes\n\n  indented <b>\nlast\n", content_type="text/plain")
    assert share("/notes.txt").text("main") == "```\n# Notes\n\n  indented <b>\nlast\n```"


def test_one_call_reads_finds_and_waits_on_several_tabs(share, site, client):
    site.put("/short", "<p>A short posting about otters.</p>")
    site.put("/long", "".join(f"<p>Paragraph {n} about otters.</p>" for n in range(200)))
    short, long = share("/short"), share("/long")

    first, second = client.call("read_page", max_chars=2000)["pages"]
    assert first["text"] == "A short posting about otters." and "next_cursor" not in first
    assert 1800 < len(first["text"] + second["text"]) <= 2000
    assert (
        second["text"] + client.call("read_page", cursor=second["next_cursor"])["pages"][0]["text"]
        == long.text()
    )

    found = client.call("find_in_page", query="otters", max_results=3)
    assert found["total"] == 201
    assert [match["handle"] for match in found["matches"]] == [short.handle, long.handle, long.handle]
    (owner,) = client.call("read_page", section=found["matches"][0]["section"])["pages"]
    assert owner["handle"] == short.handle

    waiting = client.start("read_page", view="changes", wait_seconds=30)
    long.tab.run("document.body.append('A new line')")
    assert [page["text"] for page in waiting.result(20)["pages"]] == ["", "A new line"]


def test_tabs_read_together_give_a_shared_passage_once(share, site, client):
    job = (PAGES / "job.html").read_text(encoding="utf-8")
    site.put("/other-job", job.replace("€78,000", "€81,000"))
    one, other = share("/job.html"), share("/other-job")
    first, second = client.call("read_page")["pages"]
    assert first == one.read()
    assert "€81,000" in second["text"] and f"- Recruiter 10:05… [as in tab {one.handle}]" in second["text"]
    assert second["omitted"][-1] == {"kind": "repeated"}
    assert "Correction" not in second["text"] and "Correction" in other.text("main")
