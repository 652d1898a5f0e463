from tests.harness.client import refused

PARAGRAPHS = "".join(f"<p>Paragraph {n} of a long page.</p>" for n in range(3000))


def test_pages_of_any_size_join_to_the_whole(stage):
    code = "a line of code\n" * 2000
    rows = "".join(f"<tr><td>Row {n}<td>👩‍🔬 {n}" for n in range(1500))
    stage.show(f"<main><table><tr><th>Name<th>Count{rows}</table><pre>{code}</pre></main>")
    table = "| Name | Count |\n| --- | --- |\n" + "\n".join(f"| Row {n} | 👩‍🔬 {n} |" for n in range(1500))
    whole = f"{table}\n\n```\n{code}```"
    for view, size in (("full", 100_000), ("full", 3001), ("main", 19_000)):
        pages = [page["text"] for page in stage.pages(size, view=view)]
        assert "".join(pages) == whole and max(map(len, pages)) <= size


def test_a_cursor_goes_on_past_changes_elsewhere_and_never_into_what_has_been_hidden(stage):
    first = stage.show(f"<div>{PARAGRAPHS}</div>").read(view="full")
    stage.tab.run("document.body.prepend('Inserted above'); document.querySelector('div').append('Appended')")
    rest = stage.read(cursor=first["next_cursor"], max_chars=100_000)["text"]
    assert (first["text"] + rest).count("Paragraph") == 3000 and rest.endswith("Appended")

    for change in ("hidden = true", "contentEditable = true", "replaceChildren('Another thread')"):
        cursor = stage.show(f"<div>{PARAGRAPHS}</div>").read(view="full")["next_cursor"]
        stage.tab.run(f"document.querySelector('div').{change}")
        with refused("bad_cursor"):
            stage.read(cursor=cursor, max_chars=100_000)


def test_a_page_as_deep_as_the_browser_draws_is_read(stage):
    stage.tab.run(
        """let box = document.body;
        for (let depth = 0; depth < 500; depth++) box = box.appendChild(document.createElement(depth % 2 ? "li" : "ul"));
        box.append("At the bottom");"""
    )
    assert stage.text("main") == "- " * 12 + "At the bottom"


def test_a_read_past_the_element_limit_says_where_it_stopped(stage):
    stage.show(
        "<p>Within</p>",
        "document.body.insertAdjacentHTML('beforeend', '<i hidden></i>'.repeat(300000) + '<p>Past')",
    )
    page = stage.read(view="full")
    assert (page["text"], page["omitted"]) == ("Within", [{"kind": "limit", "name": "300,000 elements"}])


def test_one_text_past_the_character_limit_is_searched_up_to_it(stage):
    stage.show(
        "<pre></pre>",
        "document.querySelector('pre').append('needle ' + ('hay '.repeat(50) + '\\n').repeat(25200) + 'needle')",
    )
    found = stage.find("needle")
    assert found["total"] == 1 and found["omitted"][0]["name"] == "5 million characters"
    assert len(found["matches"][0]["text"]) < 1000
