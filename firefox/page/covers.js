// Opaque boxes that lie on top of their siblings. Text scrolls out from under a fixed box, unless it fills the window.

import { fillsWindow } from "./clip.js";
import { colourOf } from "./colour.js";
import { css, rectOf, someChildren, styleOf, tagOf } from "./dom.js";
import { opacityOf, UNREADABLE_BLUR } from "./paint.js";

/** @import { Rect } from "./dom.js" */

/** @typedef {{element: Element, rect: Rect, level: number}} Layer */

export const IN_FLOW = -0.5;
/** @type {Rect} */
export const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/**
 * Where a box is painted among its siblings: positioned boxes and stacking contexts go above the flow.
 * @param {CSSStyleDeclaration} style
 * @param {CSSStyleDeclaration} [parent] Flex and grid items obey a z-index without being positioned.
 */
export function levelOf(style, parent) {
  const zIndex = parseInt(style.zIndex);
  if (css.position(style) !== "static") return zIndex || 0;
  if (!Number.isNaN(zIndex) && parent && /flex|grid/.test(css.display(parent))) return zIndex;
  const lifted =
    css.opacity(style) !== "1" ||
    [css.transform(style), css.filter(style), style.translate, style.scale].some((effect) => effect !== "none") ||
    style.isolation === "isolate" ||
    /transform|opacity/.test(style.willChange);
  return lifted ? 0 : IN_FLOW;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isOpaque(element, style) {
  const solid =
    colourOf(css.backgroundColor(style))[3] > 0.95 ||
    (css.position(style) === "absolute" && isFrosted(style)) ||
    (tagOf(element) === "img" && /\.jpe?g\b/i.test(element.getAttribute("src") ?? ""));
  if (!solid || css.visibility(style) !== "visible" || opacityOf(style) < 0.95) return false;
  return (
    css.clipPath(style) === "none" &&
    css.maskImage(style) === "none" &&
    style.clip === "auto" &&
    style.mixBlendMode === "normal" &&
    !style.backgroundClip.includes("text") &&
    style.backfaceVisibility !== "hidden"
  );
}

/** @param {CSSStyleDeclaration} style */
function isFrosted(style) {
  return Number(style.backdropFilter.match(/blur\(([\d.]+)/)?.[1]) >= UNREADABLE_BLUR;
}

/**
 * @param {Element} parent
 * @param {boolean} inFlowToo
 * @returns {Layer[]}
 */
export function layersIn(parent, inFlowToo) {
  const layers = [];
  const candidates = someChildren(parent);
  if (parent.lastElementChild && !candidates.includes(parent.lastElementChild)) candidates.push(parent.lastElementChild);
  for (const element of candidates) {
    const style = styleOf(element);
    const position = css.position(style);
    // An overlay comes last in its wrapper.
    const last =
      position === "static" && !inFlowToo && candidates.length < 32 && css.display(style) !== "none"
        ? element.lastElementChild
        : null;
    if (last && levelOf(style) === IN_FLOW && css.overflow(style) === "visible") candidates.push(last);
    if (position === "fixed" && isOpaque(element, style) && fillsWindow(element, style))
      layers.push({ element, rect: EVERYWHERE, level: levelOf(style) });
    const stays = position === "absolute" || (inFlowToo && position !== "fixed" && position !== "sticky");
    if (
      stays &&
      isOpaque(element, style) &&
      !element.matches("dialog, [role=dialog], [role=menu], [role=listbox], [popover]")
    ) {
      layers.push({ element, rect: rectOf(element), level: levelOf(style, styleOf(parent)) });
    }
  }
  return layers;
}

/**
 * @param {Layer} layer
 * @param {Element} element
 * @param {number} level
 */
export function liesAbove(layer, element, level) {
  if (layer.level !== level) return layer.level > level;
  return Boolean(element.compareDocumentPosition(layer.element) & Node.DOCUMENT_POSITION_FOLLOWING);
}
