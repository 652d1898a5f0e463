// The visible links, buttons and fields, each with the label that the page draws for it.

import { oneLine } from "../core/text.js";
import { standsOut } from "./colour.js";
import { attribute } from "./dom.js";
import { inkIn } from "./legibility.js";
import { inkOf } from "./paint.js";
import { boxShows } from "./sight.js";
import { pseudoStyleOf } from "./styles.js";
import { LONGEST_LABEL } from "./writer.js";

/** @import { Control } from "../core/blocks.js" */
/** @import { Level } from "./level.js" */

export const MOST_CONTROLS = 5000;
const STYLED = new Set(["checkbox", "radio", "select"]);

export class Controls {
  /** @type {{kind: string, element: Element, own: {text: string}, url: string, shows: boolean}[]} */
  found = [];
  /** The visible text of elements that may label a field before or after them. @type {Map<Element, {text: string}>} */
  #labels = new Map();

  /**
   * @param {Level} level
   * @param {string} kind
   * @param {{text: string}} own Its text, which is still being collected.
   */
  add(level, kind, own) {
    const url = kind === "link" ? (level.link?.url ?? "") : "";
    // Without a visible label, a link needs a picture: the box of hidden text is not a link that anyone sees.
    const shows = boxShows(level.sight) && (kind !== "link" || level.element.querySelector("img, svg, i:empty") !== null);
    this.found.push({ kind, element: level.element, own, url, shows });
  }

  /**
   * A styled checkbox hides the real one and shows only its label, and so does a styled drop-down.
   * @param {Element} element
   * @param {string} kind
   */
  addUndrawn(element, kind) {
    if (STYLED.has(kind)) this.found.push({ kind, element, own: { text: "" }, url: "", shows: false });
  }

  /** @param {Level} level */
  watchLabel(level) {
    const { element, tag } = level;
    if (tag === "label" || (!level.collector && element.childElementCount === 0 && attribute(element, "id")))
      this.#labels.set(element, level.collect());
  }

  /** @returns {Control[]} */
  list() {
    return this.found.flatMap(({ kind, element, own, url, shows }) => {
      const label = oneLine(
        kind === "link" || kind === "button" ? own.text : this.#labelOf(element) || own.text,
        LONGEST_LABEL,
      );
      const counts = shows || (label !== "" && (own.text !== "" || STYLED.has(kind)));
      return counts ? [/** @type {Control} */ ([kind, label, url])] : [];
    });
  }

  /** @param {Element} element */
  #labelOf(element) {
    const root = /** @type {Document} */ (element.getRootNode());
    const named = (attribute(element, "aria-labelledby") ?? "").split(" ").map((id) => root.getElementById(id));
    const labels = [...(this.#labelsByControl().get(element) ?? []), ...named];
    return [...new Set(labels)]
      .map((label) => (label && this.#labels.get(label)?.text) ?? "")
      .join(" ")
      .trim();
  }

  /** @type {Map<Element | null, Element[]> | undefined} */
  #byControl;

  // `field.labels` searches the whole document for each field.
  #labelsByControl() {
    return (this.#byControl ??= Map.groupBy(
      this.#labels.keys(),
      (label) => /** @type {HTMLLabelElement} */ (label).control ?? null,
    ));
  }
}

/**
 * What an input draws that the page wrote, not the person: a button's caption, or the placeholder of an empty field.
 * @param {Level} level
 * @param {string} kind
 */
export function captionOf(level, kind) {
  const { sight } = level;
  const field = /** @type {HTMLInputElement} */ (level.element);
  if (inkIn(sight) !== "clear" || !boxShows(sight) || parseFloat(sight.style.textIndent) < 0) return "";
  if (kind === "button") return field.type === "image" ? "" : (attribute(field, "value") ?? "");
  if (!field.matches(":placeholder-shown")) return "";
  const style = pseudoStyleOf(field, "::placeholder");
  return standsOut(inkOf(style, false), sight.opacity * Number(style.opacity), sight.backdrop.colours)
    ? field.placeholder
    : "";
}
