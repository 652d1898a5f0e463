"""The two ends of the link agree, and the parsers of its messages never crash."""

import json
import re
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from companion.access.activity import ActivityEntry
from companion.access.approvals import HeldCall
from companion.access.grants import Grant
from companion.access.sign_ins import SignInCard
from companion.link import messages
from companion.link.proofs import Identity, Transcript, is_signed, token_proof
from tests.harness.firefox import EXTENSION
from tests.harness.stand_ins import grant, token_key

TYPEDEFS = "".join((EXTENSION / "core" / name).read_text() for name in ("types.js", "messages.js"))
MODELS = {
    "Grant": Grant,
    "HeldCall": HeldCall,
    "SignIn": SignInCard,
    "ActivityEntry": ActivityEntry,
    "Connection": messages.ConnectionCard,
    **{name: getattr(messages, name) for name in ("Challenge", "Overview", "Capture", "Cancel", "Reply")},
}
VALID = [
    {"type": "state", "paused": False, "grants": [grant("a", "b")]},
    {
        "type": "command",
        "id": 1,
        "order": {"name": "set_policy", "connection": "c", "tool": "read_page", "policy": "ask"},
    },
    {"type": "captured", "id": 1, "part": "{}"},
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.parametrize("name", MODELS)
def test_the_extensions_type_has_the_models_fields(name):
    typedef = re.search(rf"@typedef {{object}} {name}\n(.*?)\*/", TYPEDEFS, re.DOTALL)[1]

    declared = re.findall(r"@property {.*?} (\w+)", typedef)

    assert sorted(declared) == sorted(MODELS[name].model_json_schema(mode="serialization")["properties"])


def test_each_end_verifies_the_others_proofs():
    token, companion = f"tg1-43120-{'ab' * 24}", Identity(b"seed")
    transcript = Transcript("resume", 43120, "browser-key", "1" * 64, companion.public, "2" * 64)
    script = """
        const proofs = await import(process.argv[1]);
        const [token, companionKey, signature] = process.argv.slice(2);
        const transcript = { mode: "resume", port: 43120, browserKey: "browser-key", companionKey,
          browserNonce: "1".repeat(64), companionNonce: "2".repeat(64) };
        const keys = await proofs.newKeys();
        const byKey = await proofs.keyProver(keys, companionKey);
        const byToken = await proofs.tokenProver(proofs.parseToken(token).secret);
        const [ours, theirs] = ["browser", "companion"].map((role) => proofs.spokenBy(role, transcript));
        console.log(JSON.stringify([await byKey.verify(theirs, signature), await byKey.verify(ours, signature),
          keys.privateKey.extractable, await proofs.publicHex(keys),
          await byKey.prove(ours), await byToken.prove(ours)]));"""
    arguments = [
        (EXTENSION / "core/proofs.js").as_uri(),
        token,
        companion.public,
        companion.sign(transcript.spoken_by("companion")),
    ]

    output = subprocess.check_output(["node", "--input-type=module", "--eval", script, *arguments])

    accepted, reflected, extractable, key, signature, proof = json.loads(output)
    assert (accepted, reflected, extractable) == (True, False, False)
    assert is_signed(key, transcript.spoken_by("browser"), signature)
    assert proof == token_proof(token_key(token), transcript.spoken_by("browser"))


@st.composite
def damaged(draw, value):
    """The value with one part, at any depth, replaced."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 3)) == 0:
        return draw(JSON)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = draw(damaged(value[key]))
    return copy


@given(st.sampled_from(VALID).flatmap(damaged))
def test_a_damaged_message_is_refused_or_is_whole(value):
    with suppress(ValidationError):
        message = messages.INCOMING.validate_json(json.dumps(value))
        assert messages.INCOMING.validate_json(message.model_dump_json()) == message


@given(st.binary(min_size=64, max_size=64), st.binary(max_size=64))
def test_no_random_key_or_signature_verifies(point, signature):
    for key in ("04" + point.hex(), Identity(point).public):
        assert not is_signed(key, b"message", signature.hex())
