// Computed styles. These objects are live: each property is read from the page as it is at that moment. So they
// can be kept between reads, which spares making them again, and for a pseudo-element styling it again.

import { documentOf } from "./dom.js";

/** @typedef {"" | "::before" | "::after" | "::first-line" | "::placeholder"} Pseudo */
/** @typedef {Partial<Record<Pseudo, CSSStyleDeclaration>> & {page: Document}} Styles */

// Bounds what a huge page costs the tab.
const MOST_KEPT = 20_000;
const { getComputedStyle } = window;

/** @type {WeakMap<Element, Styles>} */
let kept = new WeakMap();
let room = MOST_KEPT;

/** @param {Element} element */
function stylesOf(element) {
  const page = documentOf(element);
  let styles = kept.get(element);
  if (styles?.page !== page) {
    styles = { page, "": undefined };
    if (room-- > 0) kept.set(element, styles);
  }
  return styles;
}

/**
 * In Firefox, a style from another window than the element's own misses changes in the element's document.
 * @param {Styles} styles
 * @param {Element} element
 * @param {Pseudo} pseudo
 */
function compute({ page }, element, pseudo) {
  return getComputedStyle.call(page === document ? window : (page.defaultView ?? window), element, pseudo);
}

/** @param {Element} element */
export function styleOf(element) {
  const styles = stylesOf(element);
  return (styles[""] ??= compute(styles, element, ""));
}

/**
 * @param {Element} element
 * @param {Pseudo} pseudo
 */
export function pseudoStyleOf(element, pseudo) {
  const styles = stylesOf(element);
  return (styles[pseudo] ??= compute(styles, element, pseudo));
}

export function forgetStyles() {
  [kept, room] = [new WeakMap(), MOST_KEPT];
}
