// The one rule for whether a person can read a text node. Every view, find and the preview go through it.

import { contains, intersect, runsOn, showsIn } from "./clip.js";
import { standsOut } from "./colour.js";
import { partRect, rectOf, textRect } from "./dom.js";
import { paintedInk, showsAnotherWay, spillsOutOfSight } from "./paint.js";
import { isCovered } from "./sight.js";

/** @import { Rect } from "./dom.js" */
/** @import { Sight } from "./sight.js" */

const SMALLEST_FONT = 5;
// Square pixels for each character; less means that the text is squeezed or piled up.
const SMALLEST_GLYPH = 9;
const LONGEST_MEASURED = 8000;

/**
 * @param {Sight} sight
 * @returns {"none" | "faint" | "clear"}
 */
export function inkIn(sight) {
  if (sight.ink) return sight.ink;
  const { style } = sight;
  const masked = /** @type {typeof style & {webkitTextSecurity: string}} */ (style).webkitTextSecurity !== "none";
  if (masked || style.visibility !== "visible" || parseFloat(style.fontSize) * sight.scale < SMALLEST_FONT)
    return (sight.ink = "none");
  return (sight.ink = standsOut(paintedInk(sight), sight.opacity, sight.backdrop.colours) ? "clear" : "faint");
}

/**
 * The part of a text node that can be read: all of it, none, or the words that a clip leaves.
 * @param {Sight} sight
 * @param {Node} node
 * @param {string} text The node's data.
 */
export function readablePart(sight, node, text) {
  const ink = inkIn(sight);
  if (ink === "none") return "";
  let rect = text.length > 4 * LONGEST_MEASURED ? endsRect(node, text.length) : textRect(node);
  if (sight.deferred && rect.right === rect.left) {
    // Asking for an element's box makes the browser lay out skipped content; asking for a range's does not.
    const box = rectOf(sight.element);
    rect = textRect(node);
    // Text directly in the skipped box is never laid out, so only its style can be judged.
    const unmeasurable = rect.right === rect.left && sight.style.contentVisibility === "auto";
    if (unmeasurable)
      return ink === "clear" && sight.style.textIndent === "0px" && showsIn(sight.flow, { ...box, bottom: Infinity })
        ? text
        : "";
  }
  const width = (rect.right - rect.left) * sight.scale;
  const height = (rect.bottom - rect.top) * sight.scale;
  if (width < 1 || height < SMALLEST_FONT) return "";
  const room = (width * height) / SMALLEST_GLYPH;
  if (room < text.length && room < text.replace(/[\s\p{M}\p{Cf}]+/gu, "").length) return "";
  if (ink === "faint" ? !showsAnotherWay(sight, rect) : spillsOutOfSight(sight, rect)) return "";
  if (!sight.covers.length && contains(sight.flow, rect)) return runsOn(sight.flow, rect) ? text : "";
  if (!mostlyShows(sight, rect, 0)) return "";
  const touched = sight.covers.some((cover) => showsIn({ ...cover.rect, clamp: null }, rect));
  const { left, right, top, bottom } = sight.flow;
  // Glyph boxes often stick out of a tight line box by a few pixels.
  if (!touched && contains({ left: left - 2, right: right + 2, top: top - 5, bottom: bottom + 5 }, rect)) return text;
  return text.slice(0, LONGEST_MEASURED).replace(/[\u2e80-\ud7ff]|[^\s\u2e80-\ud7ff]{1,40}/gu, (word, start) => {
    const shows = mostlyShows(sight, partRect(node, start, start + word.length), 0.4);
    return shows ? word : " ".repeat(word.length);
  });
}

/**
 * Measuring every line of a huge text would hold up the tab; its two ends span the same area.
 * @param {Node} node
 * @param {number} length
 * @returns {Rect}
 */
function endsRect(node, length) {
  const [start, end] = [partRect(node, 0, LONGEST_MEASURED), partRect(node, length - LONGEST_MEASURED, length)];
  if (start.right === start.left || end.right === end.left) return textRect(node);
  return {
    left: Math.min(start.left, end.left),
    top: Math.min(start.top, end.top),
    right: Math.max(start.right, end.right),
    bottom: Math.max(start.bottom, end.bottom),
  };
}

/**
 * @param {Sight} sight
 * @param {Rect} rect
 * @param {number} share How much of each side has to be inside the clip.
 */
function mostlyShows(sight, rect, share) {
  const shown = intersect(sight.flow, rect);
  const [width, height] = [rect.right - rect.left, rect.bottom - rect.top];
  if (shown.right - shown.left < Math.max(Math.min(width, 4), width * share, 0.5)) return false;
  return (
    shown.bottom - shown.top >= Math.max(SMALLEST_FONT, height * share) &&
    !isCovered(sight, rect) &&
    runsOn(sight.flow, rect)
  );
}
