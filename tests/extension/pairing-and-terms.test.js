import assert from "node:assert/strict";
import { test } from "node:test";

import { Term } from "../../firefox/core/term.js";
import { parseToken } from "../../firefox/core/proofs.js";

const MINUTE = 60_000;
const TOKEN = `tg1-43120-${"0a".repeat(24)}`;

function termOf(minutes) {
  const now = { wall: 1e12, steady: 0 };
  return [new Term(minutes, () => now), now];
}

test("sleep, which stops the steady clock, does not stretch a term", () => {
  const [term, now] = termOf(30);
  now.wall += 30 * MINUTE;
  assert.equal(term.left(), 0);
});

test("setting the clock back does not stretch a term", () => {
  const [term, now] = termOf(30);
  now.wall -= 600 * MINUTE;
  now.steady += 29 * MINUTE;
  assert.equal(term.expiresAt(), (now.wall + MINUTE) / 1000);
  now.steady += MINUTE;
  assert.equal(term.left(), 0);
});

test("a term is 1 to 60 whole minutes, however often it is extended", () => {
  for (const minutes of [0, 61, 1.5, NaN, "30"]) assert.throws(() => termOf(minutes), { code: "bad_minutes" });
  const [term] = termOf(1);
  term.extend(30);
  assert.equal(term.left(), 31 * MINUTE);
  term.extend(60);
  assert.equal(term.left(), 60 * MINUTE);
});

test("a token is read as people paste it", () => {
  for (const pasted of [TOKEN, ` ${TOKEN}\n`, `"${TOKEN.toUpperCase()}"`, `${TOKEN.slice(0, 40)}\r\n  ${TOKEN.slice(40)}`]) {
    assert.deepEqual(parseToken(pasted), { port: 43120, secret: new Uint8Array(24).fill(10) });
  }
});

test("a token with any one character changed, dropped or doubled is refused or stays well formed", () => {
  for (let at = 0; at < TOKEN.length; at += 1) {
    for (const instead of ["", "-", "0", "9", "g", "\0", "٣", "\ud800", "🙂", TOKEN[at].repeat(2)]) {
      const parsed = parseToken(TOKEN.slice(0, at) + instead + TOKEN.slice(at + 1));
      assert.ok(parsed === null || (parsed.secret.length === 24 && parsed.port >= 1 && parsed.port <= 65535));
    }
  }
  assert.equal(parseToken(TOKEN.slice(0, -1)), null);
  assert.equal(parseToken(TOKEN.replace("43120", "0")), null);
});
