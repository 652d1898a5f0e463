// The field for how long a share lasts, or how much longer.

import { h } from "../ui/dom.js";
import { Refusal } from "../ui/page.js";

const LEAST = 1;
const USUAL = 30;
const MOST = 60;

export function minutesField() {
  return h("input", { name: "minutes", type: "number", min: LEAST, max: MOST, value: USUAL });
}

/**
 * Checked here as well as in the background, so that a bad number raises no permission prompt.
 * @param {FormData} fields
 */
export function readMinutes(fields) {
  const minutes = Number(fields.get("minutes"));
  if (!Number.isInteger(minutes) || minutes < LEAST || minutes > MOST) throw new Refusal("bad_minutes");
  return minutes;
}
