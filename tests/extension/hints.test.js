import assert from "node:assert/strict";
import { test } from "node:test";

import { Hint } from "../../firefox/core/blocks.js";
import { hintsOf } from "../../firefox/core/hints.js";

test("words are found in any style of name, but not in state flags", () => {
  assert.equal(hintsOf("site-footer legalNotice FACET_list"), Hint.FOOTER | Hint.SMALL_PRINT | Hint.FILTERS);
  assert.equal(hintsOf("has-sidebar pt-[--header] shadow"), 0);
});

test("a generated name spells no word, but a numbered one does", () => {
  assert.equal(hintsOf("row-3ad4f1 column_ad91c7"), 0);
  assert.equal(hintsOf("ad-300x250 nav2 sidebar1"), Hint.PROMOTION | Hint.NAVIGATION | Hint.SIDEBAR);
});

test("a label for screen readers is named as one, unless it is shown on some screens", () => {
  assert.equal(hintsOf("price sr-only"), Hint.SPOKEN);
  assert.equal(hintsOf("visually-hidden"), Hint.SPOKEN);
  assert.equal(hintsOf("sr-only md:not-sr-only"), 0);
});
