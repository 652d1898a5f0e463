// What style sheets do with pseudo-elements: draw text, such as a currency sign or a "Remote" badge, or hide it.

import { standsOut } from "./colour.js";
import { isOpaque, levelOf } from "./covers.js";
import { attribute, firstElementChild } from "./dom.js";
import { backdropOf, inkOf, opacityOf } from "./paint.js";
import { boxShows } from "./sight.js";
import { pseudoStyleOf } from "./styles.js";

/** @import { Level } from "./level.js" */
/** @import { Sight } from "./sight.js" */

const STRING_OR_ATTRIBUTE = /url\("[^"]*"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|\//g;
export const ICON_FONT = /^[^,]*((?<!lex|sil)icon|awesome|symbols)/i;
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%]/u;
const SMALLEST_FONT = 6;
const TICK = ":is([type=checkbox], [type=radio])";
const SWITCH = `:is(${TICK} + label, ${TICK} + * + label, label:has(${TICK}), [aria-checked])`;
// Words drawn here, such as "On" and "Off", are the field's value.
const SHOWS_TICK = `${TICK} + *, ${TICK} + * > *, ${SWITCH}, ${SWITCH} *`;

/** Styling a pseudo-element is slow, so elements with the same names share the answer "nothing there". */
export class Generated {
  /** @type {Set<string>} */
  #textless = new Set();
  /** @type {Set<string>} */
  #unveiled = new Set();
  /** @type {Set<string>} */
  #evenlyInked = new Set();

  /** @param {Level} level */
  mayHaveText({ element, names }) {
    if (this.#textless.has(names) || firstElementChild(element)) return false;
    if (contentOf(element, pseudoStyleOf(element, "::before")) || contentOf(element, pseudoStyleOf(element, "::after")))
      return !element.matches(SHOWS_TICK);
    this.#textless.add(names);
    return false;
  }

  /**
   * The paint level of an opaque pseudo-element that covers the whole of a positioned element, or null.
   * @param {Level} level
   */
  veilOver({ element, names }) {
    if (this.#unveiled.has(names)) return null;
    for (const pseudo of /** @type {const} */ (["::after", "::before"])) {
      const style = pseudoStyleOf(element, pseudo);
      if (style.content === "none" || style.display === "none" || style.position !== "absolute") continue;
      const whole =
        parseFloat(style.width) >= element.clientWidth - 1 && parseFloat(style.height) >= element.clientHeight - 1;
      const inPlace =
        style.left === "0px" &&
        style.top === "0px" &&
        style.transform === "none" &&
        style.scale === "none" &&
        style.translate === "none";
      if (whole && inPlace && levelOf(style) >= 0 && isOpaque(element, style))
        return levelOf(style) + (pseudo === "::after" ? 0.1 : -0.1);
    }
    this.#unveiled.add(names);
    return null;
  }

  /** @param {Level} level A block with text in it. */
  hidesFirstLine({ element, names, sight }) {
    if (this.#evenlyInked.has(names)) return false;
    const style = pseudoStyleOf(element, "::first-line");
    const restyled = style.color !== sight.style.color || style.fontSize !== sight.style.fontSize;
    if (!restyled) this.#evenlyInked.add(names);
    return (
      restyled &&
      (parseFloat(style.fontSize) < SMALLEST_FONT ||
        !standsOut(inkOf(style, false), sight.opacity, sight.backdrop.colours))
    );
  }
}

/**
 * A pseudo-element cannot be measured, so only one that stays in its element's flow counts.
 * @param {Sight} sight
 * @param {"::before" | "::after"} pseudo
 */
export function generatedText(sight, pseudo) {
  const style = pseudoStyleOf(sight.element, pseudo);
  const text = contentOf(sight.element, style);
  const inFlow =
    style.position === "static" &&
    style.transform === "none" &&
    style.scale === "none" &&
    style.textIndent === "0px";
  const whole = style.overflow === "visible" && style.clipPath === "none" && !style.margin.includes("-");
  if (!text || !inFlow || !whole || style.display === "none" || style.visibility !== "visible") return "";
  if (parseFloat(style.fontSize) < SMALLEST_FONT || ICON_FONT.test(style.fontFamily) || !boxShows(sight)) return "";
  const grounds = backdropOf(null, style, sight.backdrop).colours;
  if (!standsOut(inkOf(style, false), sight.opacity * opacityOf(style), grounds)) return "";
  const spaced =
    style.display !== "inline" || parseFloat(pseudo === "::before" ? style.marginRight : style.marginLeft) > 2;
  return spaced ? ` ${text} ` : text;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function contentOf(element, style) {
  const content = style.content;
  if (content === "none" || /counter|image-set/.test(content)) return "";
  let text = "";
  for (const [token, quoted, name] of content.slice(0, 2000).matchAll(STRING_OR_ATTRIBUTE)) {
    // What follows a slash is for screen readers only.
    if (token === "/") break;
    text += name
      ? (attribute(element, name) ?? "").slice(0, 2000)
      : (quoted ?? "").replace(/\\([\da-f]{1,6} ?|.)/g, (_, escaped) => (/^["\\]/.test(escaped) ? escaped : " "));
  }
  return MEANINGFUL.test(text) ? text : "";
}
