// The field for how long a share lasts, or how much longer.

import { DEFAULT_MINUTES, MOST_MINUTES, isTerm } from "../core/term.js";
import { h } from "../ui/dom.js";
import { Refusal } from "../ui/page.js";

export function minutesField() {
  return h("input", { name: "minutes", type: "number", min: 1, max: MOST_MINUTES, value: DEFAULT_MINUTES });
}

/**
 * Checked here as well as in the background, so that a bad number raises no permission prompt.
 * @param {FormData} fields
 */
export function readMinutes(fields) {
  const minutes = Number(fields.get("minutes"));
  if (!isTerm(minutes)) throw new Refusal("bad_minutes");
  return minutes;
}
