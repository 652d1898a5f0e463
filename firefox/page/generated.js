// Text that style sheets draw with ::before and ::after, such as a currency sign or a "Remote" badge.

import { standsOut } from "./colour.js";
import { attribute, css, styleOf } from "./dom.js";
import { backdropOf, inkOf, opacityOf } from "./paint.js";
import { boxShows } from "./sight.js";

/** @import { Sight } from "./sight.js" */

const STRING_OR_ATTRIBUTE = /url\("[^"]*"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|\//g;
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%]/u;
const SMALLEST_FONT = 6;

export class Generated {
  /** Styling a pseudo-element is slow, so elements that share a tag and class share the answer "none". @type {Set<string>} */
  #plain = new Set();

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {string | null} classes
   */
  mayHaveText(element, tag, classes) {
    const key = classes ? tag + " " + classes : tag;
    if (this.#plain.has(key)) return false;
    if (["::before", "::after"].some((pseudo) => contentOf(element, styleOf(element, pseudo)))) return true;
    this.#plain.add(key);
    return false;
  }
}

/**
 * A pseudo-element cannot be measured, so only one that stays in its element's flow counts.
 * @param {Sight} sight
 * @param {"::before" | "::after"} pseudo
 */
export function generatedText(sight, pseudo) {
  const style = styleOf(sight.element, pseudo);
  const text = contentOf(sight.element, style);
  const inFlow = css.position(style) === "static" && css.transform(style) === "none" && style.scale === "none" && style.textIndent === "0px";
  const whole = css.overflow(style) === "visible" && css.clipPath(style) === "none" && !style.margin.includes("-");
  if (!text || !inFlow || !whole || css.display(style) === "none" || css.visibility(style) !== "visible") return "";
  if (parseFloat(css.fontSize(style)) < SMALLEST_FONT || /icon|awesome|symbols/i.test(style.fontFamily) || !boxShows(sight)) return "";
  const grounds = backdropOf(null, style, sight.backdrop).colours;
  if (!standsOut(inkOf(style, false), sight.opacity * opacityOf(style), grounds)) return "";
  const spaced = css.display(style) !== "inline" || parseFloat(pseudo === "::before" ? style.marginRight : style.marginLeft) > 2;
  return spaced ? ` ${text} ` : text;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function contentOf(element, style) {
  const content = css.content(style);
  if (content === "none" || /counter|image-set/.test(content)) return "";
  let text = "";
  for (const [token, quoted, name] of content.slice(0, 2000).matchAll(STRING_OR_ATTRIBUTE)) {
    // What follows a slash is for screen readers only.
    if (token === "/") break;
    text += name ? (attribute(element, name) ?? "").slice(0, 2000) : (quoted ?? "").replace(/\\([\da-f]{1,6} ?|.)/g, (_, escaped) => (/^["\\]/.test(escaped) ? escaped : " "));
  }
  return MEANINGFUL.test(text) ? text : "";
}
