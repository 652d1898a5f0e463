// The bounds of `clip` and `clip-path`.

import { NOWHERE } from "./clip.js";

/** @import { Rect } from "./dom.js" */

const LENGTH = /calc\([^()]*\)|-?[\d.]+(e[-+]?\d+)?(px|%)?/g;

/**
 * @param {string} value "rect(top, right, bottom, left)"
 * @param {Rect} box
 * @returns {Rect}
 */
export function clipBounds(value, box) {
  const [top, right, bottom, left] = value.slice(5, -1).split(/,? /).map(parseFloat);
  return {
    top: box.top + (top || 0),
    left: box.left + (left || 0),
    right: Number.isNaN(right) ? box.right : box.left + right,
    bottom: Number.isNaN(bottom) ? box.bottom : box.top + bottom,
  };
}

/**
 * @param {string} value
 * @param {Rect} box
 * @param {Element} element
 * @returns {Rect}
 */
export function clipPathBounds(value, box, element) {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const shape = value.slice(0, value.indexOf("("));
  const [size, centre = ""] = value.slice(shape.length + 1).split(/\bround |\bat /);
  const lengths = size.match(LENGTH) ?? [];
  if (shape === "inset") {
    const [top = "0", right = top, bottom = top, left = right] = lengths;
    return {
      top: box.top + pixels(top, height),
      right: box.right - pixels(right, width),
      bottom: box.bottom - pixels(bottom, height),
      left: box.left + pixels(left, width),
    };
  }
  if (shape === "circle" || shape === "ellipse") {
    const [across = "50%", down = across] = lengths;
    const [atX = "50%", atY = "50%"] = centre.match(LENGTH) ?? [];
    const diagonal = shape === "circle" ? Math.hypot(width, height) / Math.SQRT2 : 0;
    const [x, y] = [box.left + pixels(atX, width), box.top + pixels(atY, height)];
    const [radiusX, radiusY] = [pixels(across, diagonal || width), pixels(down, diagonal || height)];
    return { left: x - radiusX, right: x + radiusX, top: y - radiusY, bottom: y + radiusY };
  }
  if (shape === "polygon" || (shape === "path" && !/[HVA]/i.test(size))) {
    const xs = lengths
      .slice(0, 2000)
      .filter((_, index) => index % 2 === 0)
      .map((x) => box.left + pixels(x, width));
    const ys = lengths
      .slice(0, 2000)
      .filter((_, index) => index % 2 === 1)
      .map((y) => box.top + pixels(y, height));
    return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
  }
  if (shape === "url") {
    const path = /** @type {Document} */ (element.getRootNode()).getElementById(value.match(/#([^"]*)/)?.[1] ?? "");
    const flat = (/** @type {Element} */ part) => ["width", "height", "r"].some((name) => part.getAttribute(name) === "0");
    if (path && Array.from(path.children).every(flat)) return NOWHERE;
  }
  return box;
}

/**
 * @param {string} length Pixels, a percentage, or a computed calc() that adds the two.
 * @param {number} whole
 */
function pixels(length, whole) {
  const terms = length.replace(/([-+]) /g, "$1").match(/-?[\d.]+(e[-+]?\d+)?%?/g) ?? [];
  return terms.reduce((sum, term) => sum + parseFloat(term) * (term.endsWith("%") ? whole / 100 : 1), 0);
}
