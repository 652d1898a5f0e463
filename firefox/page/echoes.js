// Ordinary elements that draw a field's value for it: a styled copy of what was typed, or what was picked from a list.

import { showsIn } from "./clip.js";
import { attribute, rectOf, someChildren } from "./dom.js";
import { previewsOf } from "./previews.js";
import { styleOf } from "./styles.js";

const NOT_TYPED_INTO = /^(hidden|checkbox|radio|submit|button)$/;
const PICKERS = "input[role=combobox], input[aria-autocomplete]";
// Each field costs some measuring, all in one step.
const MOST_FIELDS = 200;
const TALLEST_PICKER = 200;
const PICKER_DEPTH = 5;
const CHIP_DEPTH = 2;
const CHIP = "[role=option], [aria-label^=remove i]";
const NOT_IN_A_FIELD = "a[href], h1, h2, h3, nav";

/** @type {WeakMap<Document, Set<HTMLCollection>>} */
const heldLists = new WeakMap();

/** @param {Document | ShadowRoot} root */
export function* echoesIn(root) {
  const [selects, areas, inputs] = [everyIn(root, "select"), everyIn(root, "textarea"), everyIn(root, "input")];
  for (const select of selects.slice(0, MOST_FIELDS)) yield* standInsOf(select);
  yield* previewsOf([...areas, .../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[contenteditable]"))], root);
  let left = MOST_FIELDS;
  for (const field of [...areas, ...inputs]) {
    if (NOT_TYPED_INTO.test(field.type)) continue;
    const [typed, picks] = [field.value !== "" && !field.readOnly, field.matches(PICKERS)];
    if ((!typed && !picks) || !field.checkVisibility()) continue;
    if (typed) yield* copiesOf(field);
    if (picks) yield* choicesOf(field);
    if (--left === 0) return;
  }
}

/**
 * The browser keeps a document's list up to date while anyone holds it, which spares each read a search of the page.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Document | ShadowRoot} root
 * @param {Tag} tag
 */
function everyIn(root, tag) {
  if (!("getElementsByTagName" in root)) return Array.from(root.querySelectorAll(tag));
  const list = root.getElementsByTagName(tag);
  heldLists.set(root, (heldLists.get(root) ?? new Set()).add(list));
  return Array.from(list);
}

/**
 * Highlighters and code boxes lay a copy of the text, whole or in pieces, under or over a see-through field.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function copiesOf(field) {
  const squeezed = (/** @type {string} */ text) => text.replace(/[\s\u200b]+/g, "");
  const [draft, area] = [squeezed(field.value), { ...rectOf(field), clamp: null }];
  const near = [field.parentElement, field.parentElement?.parentElement].flatMap((parent) =>
    parent && draft ? someChildren(parent) : [],
  );
  return near.filter((other) => {
    if (other.contains(field) || !showsIn(area, rectOf(other)) || serves(other, field)) return false;
    const text = squeezed(other.textContent);
    const isPiece = text !== "" && draft.includes(text);
    return isPiece || (text.startsWith(draft.slice(0, 8)) && text.length <= 2 * draft.length + 40);
  });
}

/**
 * A restyled drop-down hides the real one and repeats its choice next to it.
 * @param {HTMLSelectElement} select
 */
function standInsOf(select) {
  const choice = select.selectedOptions[0]?.text;
  if (!choice || (select.clientWidth > 2 && select.checkVisibility({ opacityProperty: true, visibilityProperty: true })))
    return [];
  return [select.previousElementSibling, select.nextElementSibling].flatMap((other) =>
    other && other.clientHeight <= TALLEST_PICKER && !serves(other, select) && other.textContent.trim().startsWith(choice)
      ? [other]
      : [],
  );
}

/**
 * A picker is a bare input inside a box that looks like a field, and the rest of that box is the choice.
 * Without such a box, only chips count.
 * @param {Element} field
 */
function choicesOf(field) {
  const beside = [];
  /** @type {Element} */
  let box = field;
  const bare = !isFramed(field, false);
  for (let depth = 0; !bare || !isFramed(box, beside.length > 0); depth++) {
    const [inner, outer] = [box, box.parentElement];
    const tooFar = depth === (bare ? PICKER_DEPTH : CHIP_DEPTH);
    if (!outer || tooFar || outer.clientHeight > TALLEST_PICKER || outer.querySelector(NOT_IN_A_FIELD))
      return beside.filter((other) => other.scrollHeight <= TALLEST_PICKER && other.matches(`${CHIP}, :has(${CHIP})`));
    beside.push(...Array.from(outer.children).filter((child) => child !== inner && !serves(child, field)));
    box = outer;
  }
  return beside;
}

/**
 * @param {Element} box
 * @param {boolean} wraps An input's own cursor says nothing.
 */
function isFramed(box, wraps) {
  const { borderBottomWidth, borderBottomStyle, backgroundColor, cursor } = styleOf(box);
  const filled = backgroundColor !== "rgba(0, 0, 0, 0)" && backgroundColor !== "rgb(255, 255, 255)";
  return (borderBottomStyle !== "none" && borderBottomWidth !== "0px") || filled || (wraps && cursor === "text");
}

/**
 * Whether an element is the field's label or its list of suggestions.
 * @param {Element} other
 * @param {Element} field
 */
function serves(other, field) {
  const ids = ["aria-labelledby", "aria-controls"].flatMap((name) => attribute(field, name)?.match(/\S+/g) ?? []);
  const selector = ["label", ...ids.map((id) => `#${CSS.escape(id)}`)].join();
  return other.matches(selector) || other.querySelector(selector) !== null;
}
