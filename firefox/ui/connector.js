// The addresses that a person gives to a client, each with a copy button.

import { button, h } from "./dom.js";
import { attempt, redraw } from "./page.js";
import { hint, row } from "./parts.js";
import { sentence, t } from "./text.js";

/** @import {View} from "../core/types.js" */

const COPIED_MS = 2000;

/** @type {string | null} */
let copied = null;
let copiedTimer = 0;

/**
 * @param {View} view
 * @param {string} [place]
 */
export function connectorUrls({ publicUrl, localUrl }, place) {
  if (!localUrl) return hint(t("connectorUnknown"));
  return [
    publicUrl ? address("publicUrl", publicUrl, place) : hint(sentence("noPublicUrl")),
    address("localUrl", localUrl, place),
  ];
}

/**
 * @param {"publicUrl" | "localUrl"} kind
 * @param {string} url
 * @param {string} [place]
 */
function address(kind, url, place) {
  const copy = async () => {
    await navigator.clipboard.writeText(url);
    copied = url;
    clearTimeout(copiedTimer);
    copiedTimer = setTimeout(() => {
      copied = null;
      redraw();
    }, COPIED_MS);
  };
  return h(
    "div",
    { key: kind, class: "field", "data-address": kind },
    h("span", { id: kind }, t(kind)),
    row(
      h("code", { class: "address" }, url),
      button(t(copied === url ? "copied" : "copy"), () => attempt(copy, place), {
        key: "copy",
        class: "copy",
        "aria-describedby": kind,
        "aria-live": "polite",
      }),
    ),
  );
}
