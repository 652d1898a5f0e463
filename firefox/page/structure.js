// What an element means for the text inside it: a new block, a number, a cell's span, a link, a mark.

import { Mark } from "../core/blocks.js";
import { cleanUrl } from "../core/urls.js";
import { attribute, rectOf } from "./dom.js";
import { kindOf, markOf, PHRASING } from "./kinds.js";
import { styleOf } from "./styles.js";

/** @import { Level } from "./level.js" */

const LARGEST_SPAN = 1000;
const MOST_RECYCLED_ROWS = 300;

/**
 * @param {Level} level
 * @param {Level} parent
 * @param {string | null} role
 * @param {boolean} withUrls
 */
export function describe(level, parent, role, withUrls) {
  const { element, tag, display } = level;
  const { style } = level.sight;
  level.kind = kindOf(element, tag, role);
  level.marks |= markOf(tag, role);
  if (style.textDecorationLine.includes("line-through")) level.marks |= Mark.STRUCK;
  if (tag === "a" && attribute(element, "href") !== null) {
    level.marks |= Mark.LINK;
    level.link = { url: withUrls ? cleanUrl(URL.parse(attribute(element, "href") ?? "", element.baseURI)?.href ?? "") : "" };
  }
  if (level.marks !== parent.marks || level.link !== parent.link) level.marker = level;
  if (tag === "code" && display === "block" && !level.inCode && style.whiteSpaceCollapse === "preserve")
    level.kind = "pre";
  if (level.kind === "pre") level.inCode = true;
  if (level.kind !== "box") count(level);

  if (level.kind !== "box" || (!level.inMath && breaksLine(level, parent))) {
    level.owner = level;
    level.inLine = false;
    // A button that holds blocks is a card or a row of a list, and leads somewhere as a link does.
    if (parent.marks & Mark.BUTTON) level.marks = (level.marks & ~Mark.BUTTON) | Mark.LINK;
  } else if (display !== "inline" && display !== "contents" && !display.startsWith("ruby")) {
    level.apart = true;
    level.inLine ||= display.startsWith("inline-");
  }
  if (tag === "math" || level.names.startsWith("span katex-html ")) level.inMath = true;
}

/**
 * @param {Level} level
 * @param {Level} parent
 */
function breaksLine(level, parent) {
  const { display, tag } = level;
  if (
    display === "inline" ||
    display === "contents" ||
    display === "math" ||
    display.startsWith("inline") ||
    display.startsWith("ruby")
  )
    return false;
  if (level.inCode) return display !== "table-cell";
  if (!PHRASING.has(tag)) return true;
  if (
    level.sight.floating ||
    display === "table-cell" ||
    (level.inLine && tag === "span") ||
    level.sight.style.float !== "none"
  )
    return false;
  return !(parent.display.endsWith("flex") && parent.sight.style.flexDirection.startsWith("row"));
}

/**
 * The children from top to bottom, where that is not their own order: chats stack upwards, and long lists reuse rows.
 * @param {Level} level
 * @param {Element | ShadowRoot} container
 * @returns {Node[] | null}
 */
export function drawnOrder({ element, tag, display, sight }, container) {
  const foot = tag === "table" && /** @type {HTMLTableElement} */ (element).tFoot;
  if (foot) return [...Array.from(container.childNodes).filter((node) => node !== foot), foot];
  if (display.endsWith("flex") && sight.style.flexDirection === "column-reverse")
    return Array.from(container.childNodes).reverse();
  const count = sight.positioned ? container.childElementCount : 0;
  if (count < 3 || count > MOST_RECYCLED_ROWS) return null;
  /** @type {{row: Element, top: number, left: number}[]} */
  const rows = [];
  for (const row of container.children) {
    if (styleOf(row).position !== "absolute") return null;
    const { top, left } = rectOf(row);
    if (rows.length && left !== rows[0].left) return null;
    rows.push({ row, top, left });
  }
  if (rows.every(({ top }, index) => !index || top >= rows[index - 1].top)) return null;
  const loose = Array.from(container.childNodes).filter((node) => node.nodeType === Node.TEXT_NODE);
  return [...loose, ...rows.sort((a, b) => a.top - b.top).map(({ row }) => row)];
}

/** @param {Level} level */
function count(level) {
  const { kind, element, counter } = level;
  if (kind === "list") {
    const list = /** @type {HTMLOListElement} */ (element);
    const backwards = level.tag === "ol" && list.reversed;
    const first = backwards && attribute(list, "start") === null ? list.childElementCount : list.start;
    level.counter = level.tag === "ol" ? { next: first, step: backwards ? -1 : 1 } : null;
  } else if (kind === "item" && counter) {
    const own = parseInt(attribute(element, "value") ?? "");
    const number = Number.isNaN(own) ? counter.next : own;
    counter.next = number + counter.step;
    if (number >= 0 && number < 1e9 && level.display === "list-item" && level.sight.style.listStyleType !== "none")
      [level.kind, level.number] = ["numbered", number];
  } else if (kind === "cell" || kind === "head") {
    level.number = spanOf(element, "colspan") || 1;
    // A row span of zero reaches to the end of the table.
    level.rows = spanOf(element, "rowspan") || LARGEST_SPAN;
  }
}

/**
 * @param {Element} cell
 * @param {string} name
 */
function spanOf(cell, name) {
  const span = parseInt(attribute(cell, name) ?? attribute(cell, `aria-${name}`) ?? "");
  return span >= 0 ? Math.min(span, LARGEST_SPAN) : 1;
}
