// The area in which an element's content can be brought into view: by scrolling, or by "see more".

import { rectOf, textRect } from "./dom.js";
import { styleOf } from "./styles.js";

/** @import { Rect } from "./dom.js" */

/**
 * Text below a clamp's edge counts only while it runs on from text that shows.
 * @typedef {object} Clamp
 * @property {number} edge
 * @property {number} reach The bottom of the last content that counted.
 * @property {Clamp | null} outer
 */

/** @typedef {Rect & {clamp: Clamp | null}} Clip */

// A window smaller than this, in pixels, shows nothing that can be read.
const SMALLEST_WINDOW = 6;
const WIDEST_GAP = 160;
// Positioned text this far to the side is parked there, even though it stretches the scroll bar.
const PARKED = 3000;
const SCROLL_BAR = 20;
const BUTTON = "button, summary, [role=button], [aria-expanded]";
const HEADING = `${BUTTON}, h1, h2, h3, h4, h5, h6, [role=heading]`;
const TOGGLE = `${BUTTON}, label, a`;

/** @type {Clip} */
export const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0, clamp: null };

/**
 * @param {Rect} outer
 * @param {Rect} inner
 */
export function contains(outer, inner) {
  return (
    inner.left >= outer.left - 1 &&
    inner.right <= outer.right + 1 &&
    inner.top >= outer.top - 1 &&
    inner.bottom <= outer.bottom + 1
  );
}

/**
 * @param {Clip} clip
 * @param {Rect} rect
 * @returns {Clip}
 */
export function intersect(clip, rect) {
  return {
    left: Math.max(clip.left, rect.left),
    top: Math.max(clip.top, rect.top),
    right: Math.min(clip.right, rect.right),
    bottom: Math.min(clip.bottom, rect.bottom),
    clamp: clip.clamp,
  };
}

/**
 * @param {Clip} clip
 * @param {Rect} rect
 */
export function showsIn(clip, rect) {
  const shown = intersect(clip, rect);
  return shown.right - shown.left >= SMALLEST_WINDOW && shown.bottom - shown.top >= SMALLEST_WINDOW && runsOn(clip, rect);
}

/**
 * Also records the rectangle as content that later content may run on from.
 * @param {Clip} clip
 * @param {Rect} rect
 */
export function runsOn(clip, rect) {
  for (let clamp = clip.clamp; clamp; clamp = clamp.outer) {
    if (rect.top > clamp.edge - SMALLEST_WINDOW && rect.top > clamp.reach + WIDEST_GAP) return false;
  }
  for (let clamp = clip.clamp; clamp; clamp = clamp.outer) clamp.reach = Math.max(clamp.reach, rect.bottom);
  return true;
}

/**
 * Pages lock their scroll bar while a dialog is open, so the vertical axis always counts as scrollable.
 * @param {Document} page
 * @returns {{flow: Clip, absolute: Clip, fixed: Clip}}
 */
export function viewportClips(page) {
  const view = /** @type {Window} */ (page.defaultView);
  const root = page.documentElement;
  const [rootStyle, bodyStyle] = [styleOf(root), styleOf(page.body ?? root)];
  const fixed = { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight, clamp: null };
  const scroller = page.scrollingElement ?? root;
  const locked = /hidden|clip/.test(rootStyle.overflowX === "visible" ? bodyStyle.overflowX : rootStyle.overflowX);
  const [before, after] = locked
    ? [0, 0]
    : slack(view.scrollX, scroller.scrollWidth - scroller.clientWidth, startsAtRight(bodyStyle));
  const flow = { left: -before, right: fixed.right + after, top: -view.scrollY, bottom: Infinity, clamp: null };
  const body = rectOf(page.body ?? root);
  return { flow, fixed, absolute: intersect(flow, { ...flow, left: body.left - PARKED, right: body.right + PARKED }) };
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function fillsWindow(element, style) {
  if (style.position !== "fixed") return false;
  const view = /** @type {Window} */ (element.ownerDocument.defaultView);
  const [right, bottom] = [view.innerWidth - SCROLL_BAR, view.innerHeight - SCROLL_BAR];
  return contains(rectOf(element), { left: 0, top: 0, right, bottom });
}

/**
 * The clip for what is inside an element whose overflow is not visible.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Clip} outer
 * @returns {Clip}
 */
export function overflowClip(element, style, outer) {
  const rect = rectOf(element);
  const painted = style.overflow === "visible";
  const [across, down] = painted ? ["clip", "clip"] : [style.overflowX, style.overflowY];
  const clip = intersect(outer, {
    left: across === "visible" ? -Infinity : rect.left,
    right: across === "visible" ? Infinity : rect.right,
    top: down === "visible" ? -Infinity : rect.top,
    bottom: down === "visible" ? Infinity : rect.bottom,
  });
  const [wider, taller] = [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight];
  if (/hidden|clip/.test(down) && followsPage(element, style, taller))
    return { ...clip, top: viewportClips(element.ownerDocument).flow.top, bottom: Infinity };
  if (wider < 1 && taller < 1) return clip;
  if (Math.min(clip.right - clip.left, clip.bottom - clip.top) < SMALLEST_WINDOW) return NOWHERE;

  const scrollsAcross = wider > 0 && /auto|scroll/.test(across);
  // Scripted scroll bars move a box whose overflow is hidden.
  const scrollsDown = taller > 0 && (/auto|scroll/.test(down) || element.scrollTop !== 0 || hasRail(element, rect));
  if ((scrollsAcross || scrollsDown) && !showsIn(outer, rect)) return NOWHERE;
  if (scrollsAcross || (wider > 0 && style.textOverflow !== "clip" && style.textIndent === "0px")) {
    const [before, after] = slack(element.scrollLeft, wider, startsAtRight(style));
    [clip.left, clip.right] = [rect.left - before, rect.right + after];
  }
  if (scrollsDown) {
    const [before, after] = slack(element.scrollTop, taller, style.flexDirection === "column-reverse");
    [clip.top, clip.bottom, clip.clamp] = [rect.top - before, rect.bottom + after, null];
  } else if (taller > 0 && down !== "visible" && isClamp(element, style, rect)) {
    [clip.clamp, clip.bottom] = [{ edge: clip.bottom, reach: -Infinity, outer: outer.clamp }, Infinity];
  }
  return clip;
}

/**
 * Smooth scrolling pins a box to the window and moves its content as the page's own scroll bar moves.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {number} taller How much of the content lies below the box.
 */
function followsPage(element, style, taller) {
  const content = fillsWindow(element, style) && element.childElementCount === 1 && element.firstElementChild;
  if (!content || styleOf(content).transform === "none") return false;
  const { scrollHeight, clientHeight } = element.ownerDocument.scrollingElement ?? element;
  return scrollHeight > clientHeight && scrollHeight - clientHeight + SCROLL_BAR >= taller;
}

/**
 * @param {Element} element
 * @param {Rect} rect
 */
function hasRail(element, rect) {
  const last = element.lastElementChild;
  if (!last || styleOf(last).position !== "absolute") return false;
  const rail = rectOf(last);
  const width = rail.right - rail.left;
  const atEdge = Math.abs(rail.right - rect.right) < 4 && rail.bottom - rail.top > 0.9 * (rect.bottom - rect.top);
  return atEdge && width > 2 && width <= SCROLL_BAR && rail.bottom - rail.top > 3 * SCROLL_BAR;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Rect} rect
 */
function isClamp(element, style, rect) {
  const height = rect.bottom - rect.top;
  const em = parseFloat(style.fontSize);
  if (height < em * 0.8) return false;
  // A closed accordion shows its heading and nothing else.
  const first = element.firstElementChild;
  const alone =
    first?.nextElementSibling &&
    ![first.previousSibling, first.nextSibling].some((node) => node?.nodeName === "#text" && node.nodeValue?.trim()) &&
    rectOf(first).bottom < rect.bottom + SMALLEST_WINDOW &&
    rectOf(first.nextElementSibling).top > rect.bottom - SMALLEST_WINDOW;
  if (alone && (first.matches(HEADING) || first.firstElementChild?.matches(HEADING))) return false;
  if (style.webkitLineClamp !== "none" || style.maxHeight !== "none" || height > innerHeight * 0.8) return true;
  // One line with room around it is a heading too.
  if (alone && height > 2 * em && textRect(first).bottom - textRect(first).top < 2 * em) return false;
  const neighbours = [element.nextElementSibling, element.lastElementChild, element.parentElement?.nextElementSibling];
  return neighbours.some(
    (near) => near && near.childElementCount < 4 && (near.matches(TOGGLE) || near.firstElementChild?.matches(TOGGLE)),
  );
}

/**
 * How far a box can still scroll, back and forth. Offsets are negative where scrolling starts at the far end.
 * @param {number} offset
 * @param {number} range
 * @param {boolean} reversed
 */
function slack(offset, range, reversed) {
  const before = offset < 0 || (offset === 0 && reversed) ? range + offset : offset;
  return [before, range - before];
}

/** @param {CSSStyleDeclaration} style */
function startsAtRight(style) {
  return style.writingMode.endsWith("-rl") || (style.direction === "rtl") !== (style.flexDirection === "row-reverse");
}
