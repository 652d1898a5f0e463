"""The browser shows a missing message as an empty string, so the catalogue is checked against the source."""

import json
import re
from pathlib import Path

EXTENSION = Path(__file__).parents[2] / "firefox"
MESSAGES = json.loads((EXTENSION / "_locales/en/messages.json").read_text(encoding="utf-8"))
SOURCE = "\n".join(file.read_text(encoding="utf-8") for file in EXTENSION.rglob("*.js"))
MANIFEST_KEYS = set(re.findall(r"__MSG_(\w+)__", (EXTENSION / "manifest.json").read_text(encoding="utf-8")))


def members(declaration):
    """The strings of the union type that stands before a name in core/types.js."""
    types = (EXTENSION / "core/types.js").read_text(encoding="utf-8")
    union = re.search(rf"\{{([^{{}}]*)\}} {declaration}\b", types)[1]
    return re.findall(r'"(\w+)"', union)


def test_every_message_that_the_source_names_exists():
    named = set(re.findall(r'\b(?:t|sentence|getMessage)\("(\w+)"', SOURCE))
    counted = {
        f"{key}_{form}" for key in re.findall(r'\bcount\("(\w+)"', SOURCE) for form in ("one", "other")
    }
    refusals = {f"error_{code}" for code in re.findall(r'new Refusal\("(\w+)"', SOURCE)}
    assert named and counted and refusals
    assert (named | counted | refusals | MANIFEST_KEYS) - MESSAGES.keys() == set()


def test_every_state_tool_policy_and_error_has_its_sentence():
    families = [
        ("status", "LinkStatus"),
        ("error", "ErrorCode"),
        ("obstacle", "obstacle"),
        ("policy", "Policy"),
        ("tool", "Tool"),
        ("ask", "Tool"),
    ]
    wanted = {f"{prefix}_{member}" for prefix, declaration in families for member in members(declaration)}
    assert len(wanted) > 30
    assert wanted - MESSAGES.keys() == set()


def test_no_message_is_left_over():
    def used(key):
        family = key.partition("_")[0]
        return key in MANIFEST_KEYS or f'"{family}"' in SOURCE or f"`{family}_${{" in SOURCE

    assert [key for key in MESSAGES if not used(key)] == []
