// Whether text is painted so that it can be read: opacity, filters, masks, and its colour against what is behind it.

import { contains, fillsWindow } from "./clip.js";
import { blend, colourOf, coloursIn, standsOut } from "./colour.js";
import { rectOf, someChildren, tagOf } from "./dom.js";
import { pseudoStyleOf, styleOf } from "./styles.js";

/** @import { Colour } from "./colour.js" */
/** @import { Rect } from "./dom.js" */
/** @import { Sight } from "./sight.js" */

/**
 * @typedef {object} Backdrop
 * @property {Colour[] | null} colours Null under a picture.
 * @property {Colour[]} fills A background that is clipped to the text, and so paints the letters.
 * @property {[number, number] | null} tint How filters move the ink but not this backdrop: a factor and an offset.
 * @property {Element | null} element
 * @property {Backdrop | null} under
 * @property {boolean} [scrolledOver] It stays behind a scrolling box's content, wherever that is now.
 * @property {number} [bottom] Text that starts below this has overflowed it; measured on first use.
 */

const CLEAR = "rgba(0, 0, 0, 0)";
const ONE_PIXEL = /^url\("data:image\/(gif|png);base64,.{0,120}"\)$/;
// An underline or a rule, which nothing is written on.
const THIN = /^([^,]* )?(0%|[0-6](\.\d+)?px)( [^,]*)?$/;
export const UNREADABLE_BLUR = 2.5;
export const PICTURES = new Set(["img", "video", "canvas", "iframe", "image"]);
const SHAPES = new Set(["rect", "path", "circle", "ellipse", "polygon"]);
/** @type {Map<string, (ink: number, ground: number) => number>} */
const BLENDS = new Map([
  ["screen", (ink, ground) => ink + ground - (ink * ground) / 255],
  ["multiply", (ink, ground) => (ink * ground) / 255],
  ["lighten", Math.max],
  ["darken", Math.min],
  ["difference", (ink, ground) => Math.abs(ink - ground)],
]);
// A picture that fills letters is taken to differ from any backdrop.
const ANY_COLOUR = [colourOf("rgb(0, 0, 0)"), colourOf("rgb(255, 255, 255)")];

/**
 * @param {Document} page
 * @param {Backdrop | null} outer What shows through a frame.
 * @returns {Backdrop}
 */
export function canvasOf(page, outer) {
  const declared = styleOf(page.documentElement).colorScheme;
  const scheme =
    declared === "normal" ? (page.head?.querySelector("meta[name=color-scheme]")?.getAttribute("content") ?? "") : declared;
  const dark = scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  const own = [colourOf(dark ? "rgb(24, 24, 28)" : "rgb(255, 255, 255)")];
  return { colours: outer && !dark ? outer.colours : own, fills: [], tint: null, element: null, under: null };
}

/**
 * @param {Element | null} element
 * @param {CSSStyleDeclaration} style
 * @param {Backdrop} under
 * @returns {Backdrop}
 */
export function backdropOf(element, style, under) {
  const colour = style.backgroundColor;
  let image = style.backgroundImage;
  if (image !== "none" && style.backgroundRepeat === "no-repeat" && THIN.test(style.backgroundSize)) image = "none";
  if ((colour === CLEAR && image === "none") || style.visibility !== "visible") return under;
  const base = colourOf(colour);
  const stops = image === "none" ? [] : coloursIn(image);
  const picture = image.includes("url(") && !ONE_PIXEL.test(image) && !failedToLoad(image);
  if (style.backgroundClip.includes("text")) return { ...under, fills: picture ? ANY_COLOUR : [base, ...stops] };
  let colours = base[3] > 0.9 ? [base] : (under.colours?.map((ground) => blend(base, ground)) ?? null);
  if (picture) colours = null;
  else if (stops.length)
    colours = stops.every((stop) => stop[3] > 0.9)
      ? [...stops, ...((style.backgroundRepeat.includes("no-repeat") && style.backgroundSize !== "auto" && colours) || [])]
      : colours && stops.map((stop) => blend(stop, colours?.[0] ?? base));
  return { colours, fills: [], tint: null, element, under };
}

/**
 * The browser tells only of recent requests to the page's own origin.
 * @param {string} image
 */
function failedToLoad(image) {
  const request = performance.getEntriesByName(image.slice('url("'.length, -'")'.length)).at(-1);
  return request !== undefined && /** @type {PerformanceResourceTiming} */ (request).responseStatus >= 400;
}

/**
 * Whether text has overflowed the box that it stood out against, onto something that it does not.
 * @param {Sight} sight
 * @param {Rect} rect
 */
export function spillsOutOfSight(sight, rect) {
  const { backdrop } = sight;
  if (!backdrop.element || sight.deferred) return false;
  // A row also paints the cells that span beyond it.
  backdrop.bottom ??= tagOf(backdrop.element) === "tr" ? Infinity : rectOf(backdrop.element).bottom;
  return rect.top >= backdrop.bottom && !showsAnotherWay({ ...sight, backdrop: backdropAt(backdrop, rect, true) }, rect);
}

/**
 * A positioned element may have left the ancestors whose backgrounds it would otherwise lie on.
 * @param {Backdrop} backdrop
 * @param {Rect} rect
 * @param {boolean} scrolls Whether the element moves with the box that scrolls it.
 */
export function backdropAt(backdrop, rect, scrolls) {
  let found = backdrop;
  while (found.element && found.under) {
    if ((scrolls && found.scrolledOver) || contains(rectOf(found.element), middleOf(rect))) break;
    found = found.under;
  }
  return found;
}

/**
 * How much of an element's content shows, from 0 to 1.
 * @param {CSSStyleDeclaration} style
 */
export function opacityOf(style, filter = style.filter) {
  const own = style.opacity;
  let opacity = own === "1" ? 1 : Number(own);
  if (filter !== "none") {
    for (const [, name, argument] of filter.matchAll(/(opacity|contrast|blur|brightness)\(([\d.e-]+)/g)) {
      const amount = Number(argument);
      if (name === "blur") opacity *= amount < UNREADABLE_BLUR ? 1 : 0;
      else if (name !== "brightness" || style.backgroundColor !== CLEAR) opacity *= Math.min(1, amount);
    }
  }
  const mask = style.maskImage;
  if (mask !== "none" && !mask.includes("url(")) opacity *= Math.max(0, ...coloursIn(mask).map((stop) => stop[3]));
  return opacity;
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {boolean} inSvg
 * @returns {Colour}
 */
export function inkOf(style, inSvg) {
  if (!inSvg) return colourOf(style.webkitTextFillColor);
  const [red, green, blue, alpha] = style.fill.startsWith("url(") ? colourOf("rgb(128, 128, 128)") : colourOf(style.fill);
  return [red, green, blue, alpha * Number(style.fillOpacity)];
}

/**
 * @param {Backdrop} backdrop
 * @param {string} filter
 * @returns {Backdrop}
 */
export function filtered(backdrop, filter) {
  if (filter === "none") return backdrop;
  let [factor, offset] = [1, 0];
  for (const [, name, argument] of filter.matchAll(/(invert|brightness)\(([\d.e-]+)/g)) {
    const amount = Number(argument);
    const [scale, shift] = name === "invert" ? [1 - 2 * amount, 255 * amount] : [amount, 0];
    [factor, offset] = [factor * scale, offset * scale + shift];
  }
  const [outerFactor, outerOffset] = backdrop.tint ?? [1, 0];
  return { ...backdrop, tint: [factor * outerFactor, offset * outerFactor + outerOffset] };
}

/**
 * The colour that an element's text ends up with, after filters and blending.
 * @param {Sight} sight
 * @returns {Colour}
 */
export function paintedInk({ style, inSvg, backdrop, element }) {
  const ink = inkOf(style, inSvg);
  const { tint, colours } = backdrop;
  const mix = backdrop.element === element ? undefined : BLENDS.get(style.mixBlendMode);
  if (!tint && !mix) return ink;
  const channel = (/** @type {number} */ index) => {
    const value = tint ? Math.max(0, Math.min(255, ink[index] * tint[0] + tint[1])) : ink[index];
    return mix && colours ? mix(value, colours[0][index]) : value;
  };
  return [channel(0), channel(1), channel(2), ink[3]];
}

/**
 * The second look, for text whose own colour does not stand out: it may be filled by a gradient, outlined, or
 * lie on something that is not an ancestor's background.
 * @param {Sight} sight
 * @param {Rect} rect
 */
export function showsAnotherWay(sight, rect) {
  const { style, opacity, backdrop } = sight;
  const ink = paintedInk(sight);
  const inks = ink[3] < 1 ? [ink, ...backdrop.fills] : [ink];
  if (parseFloat(style.webkitTextStrokeWidth) > 0) inks.push(colourOf(style.webkitTextStrokeColor));
  // A soft shadow outlines solid letters; under clear ones it is a blur that hides them.
  const blur = parseFloat(style.textShadow.match(/[\d.]+px(?=,|$)/)?.[0] ?? "0");
  if (ink[3] > 0.5 ? /[1-9]\d*px/.test(style.textShadow) : blur < UNREADABLE_BLUR) inks.push(...coloursIn(style.textShadow));
  const readable = (/** @type {Colour[] | null} */ grounds) => inks.some((colour) => standsOut(colour, opacity, grounds));
  if (!readable(null)) return false;
  return readable(backdrop.colours) || groundsBeside(sight, middleOf(rect)).some(readable);
}

/**
 * Pictures and coloured boxes at a point, looking outwards as far as the nearest painted ancestor.
 * @param {Sight} sight
 * @param {Rect} start
 */
function groundsBeside(sight, start) {
  /** @type {(Colour[] | null)[]} */
  const grounds = [];
  let [budget, branch, point] = [120, sight.element, start];
  /** @type {Sight | null} */
  let level = sight;
  for (; level && budget-- > 0 && !grounds.length; level = level.parent) {
    if (/difference|exclusion/.test(level.style.mixBlendMode)) grounds.push(null);
    const shadow = level.style.boxShadow;
    if (/ \d{2,}px inset/.test(shadow)) grounds.push(coloursIn(shadow).filter((colour) => colour[3] > 0.5));
    for (const pseudo of /** @type {const} */ (["::before", "::after"])) {
      const style = pseudoStyleOf(level.element, pseudo);
      const backdrop = backdropOf(null, style, sight.backdrop);
      const spread = style.position === "absolute" && parseFloat(style.width) > 16 && parseFloat(style.height) > 8;
      if (spread && style.content !== "none" && backdrop !== sight.backdrop) grounds.push(backdrop.colours);
    }
    const queue = someChildren(level.element).filter((child) => child !== branch);
    // Text that overflows its box lies on the next one, however many came before.
    if (branch !== level.element && branch.nextElementSibling) queue.unshift(branch.nextElementSibling);
    for (const element of queue) {
      if (budget-- <= 0) break;
      const [rect, style, tag] = [rectOf(element), styleOf(element), tagOf(element)];
      if (style.display === "none" || opacityOf(style) < 0.1) continue;
      const behind = (contains(rect, point) || fillsWindow(element, style)) && style.visibility === "visible";
      if (behind || rect.bottom - rect.top < 24) queue.push(...someChildren(element));
      if (!behind) continue;
      const backdrop = backdropOf(null, style, sight.backdrop);
      if (PICTURES.has(tag)) grounds.push(null);
      else if (SHAPES.has(tag) && style.fill !== "none") grounds.push([inkOf(style, true)]);
      else if (backdrop !== sight.backdrop) grounds.push(backdrop.colours);
    }
    if (level.element === sight.backdrop.element) break;
    branch = level.element;
    // Scrolling brings the text into this box, whatever lies behind it now.
    if (/auto|scroll/.test(level.style.overflow) && !contains(rectOf(branch), point)) point = middleOf(rectOf(branch));
  }
  return grounds;
}

/** @param {Rect} rect */
function middleOf(rect) {
  const [x, y] = [(rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2];
  return { left: x, right: x, top: y, bottom: y };
}
