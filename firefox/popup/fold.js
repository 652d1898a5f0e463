// A section of the popup that opens on request.

import { h } from "../ui/dom.js";

/** @import {Content, Props} from "../ui/dom.js" */

/**
 * @param {string} title
 * @param {Props} props
 * @param {Content[]} content
 */
export function fold(title, props, ...content) {
  return h(
    "details",
    { tabindex: -1, ...props },
    h("summary", { onclick: reveal }, title),
    h("div", { class: "stack" }, content),
  );
}

/**
 * A popup at its full height cannot grow, so what opens at its foot would go unseen.
 * @param {{currentTarget: HTMLElement}} event
 */
function reveal({ currentTarget: { parentElement: details } }) {
  requestAnimationFrame(() => details?.scrollIntoView({ block: "nearest" }));
}
