"""axe-core, on every state of the popup, the options page and the companion's pages."""

import json
from pathlib import Path

import pytest

from tests.ui.tour import stage, wear

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
# Off by default, but part of WCAG 2.2 AA.
ALL_RULES = {"rules": {"target-size": {"enabled": True}}}
AUDIT = """
return window.axe.run(document, JSON.parse(arguments[0])).then(({ violations, passes }) => JSON.stringify({
  passed: passes.map((rule) => rule.id),
  violations: violations.flatMap((rule) => rule.nodes.map((node) => `${node.html}: ${node.failureSummary}`)),
}));"""
SIZE = "const { scrollWidth, scrollHeight } = document.documentElement; return [scrollWidth, scrollHeight]"


def violations(surface, options):
    result = json.loads(surface.run(f"{AXE.read_text(encoding='utf-8')};{AUDIT}", json.dumps(options)))
    assert "color-contrast" in result["passed"], "axe saw no text"
    return result["violations"]


@pytest.mark.timeout(400)
def test_no_state_has_an_axe_violation_in_light_or_dark_and_every_popup_fits(tmp_path):
    found, seen = [], set()
    with stage(tmp_path) as tour:
        for name, surface in tour.states():
            seen.add(name.partition("-")[0])
            for look, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", ALL_RULES)):
                wear(tour.browser, surface, look)
                found += [f"{name}, {look}: {each}" for each in violations(surface, options)]
            width, height = surface.run(SIZE)
            if name.startswith("popup") and (width > 380 or height > 600):
                found.append(f"{name} is {width} by {height}")
    assert seen == {"popup", "options", "companion"}
    assert not found, "\n".join(found)
