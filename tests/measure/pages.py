"""Generated pages of a chosen size and shape. The same seed gives the same page."""

import random

NEEDLE = "relocation budget"
WORDS = [
    "team",
    "platform",
    "customer",
    "release",
    "review",
    "storage",
    "latency",
    "design",
    "budget",
    "hiring",
    "remote",
    "office",
    "contract",
    "growth",
    "product",
    "quality",
    "support",
    "roadmap",
    "incident",
    "service",
    "mobile",
    "research",
    "training",
    "partner",
    "weekly",
    "senior",
    "data",
    "plan",
]
STYLE = """<style>body { font: 14px sans-serif } .card { border: 1px solid #ccc; margin: 8px; padding: 8px }
.meta { display: flex; gap: 8px; color: #555 } .sr { position: absolute; clip: rect(0, 0, 0, 0) }</style>"""


def _page(body):
    menu = "".join(f'<a href="/{word}">{word}</a> ' for word in WORDS[:6])
    return f"<!doctype html><title>Generated</title>{STYLE}<nav>{menu}</nav><main>{body}<p>The {NEEDLE} is 4,000.</p></main>"


def _words(chance, count):
    return " ".join(chance.choices(WORDS, k=count))


def feed(elements):
    """Cards of ten elements each, as in a job list or an inbox."""
    chance = random.Random(elements)
    return _page(
        "".join(
            f'<div class="card"><h3><a href="/item/{number}?trk=feed">{_words(chance, 3)}</a></h3>'
            f'<div class="meta"><span>{_words(chance, 2)}</span><time>{number % 28 + 1} May</time></div>'
            f"<p>{_words(chance, 18)} <b>{_words(chance, 2)}</b> {_words(chance, 8)}.</p>"
            f'<button>Save<span class="sr"> item {number}</span></button></div>'
            for number in range(elements // 10)
        )
    )


def table(cells):
    chance = random.Random(cells)
    rows = ("<tr>" + "".join(f"<td>{_words(chance, 2)}" for _ in range(10)) for _ in range(cells // 10))
    return _page(f"<table>{''.join(rows)}</table>")


def nested(depth):
    """Built by script, since the HTML parser flattens what is deeper than 512."""
    build = f"""let at = document.getElementById("top");
    for (let level = 0; level < {depth}; level++) {{
      at = at.appendChild(document.createElement("div")); at.append(`level ${{level}} of the thread`);
    }}"""
    return _page(f'<div id="top"></div><script>{build}</script>')


def one_text_node(characters):
    return _page(f"<p>{_words(random.Random(characters), characters // 7)[:characters]}</p>")
