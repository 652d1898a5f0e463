// Opaque boxes that lie on top of their siblings. Text scrolls out from under a fixed box, unless it fills the window.

import { fillsWindow } from "./clip.js";
import { colourOf } from "./colour.js";
import { lastElementChild, rectOf, someChildren, tagOf } from "./dom.js";
import { opacityOf, UNREADABLE_BLUR } from "./paint.js";
import { styleOf } from "./styles.js";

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
  if (style.position !== "static") return zIndex || 0;
  if (!Number.isNaN(zIndex) && parent && /flex|grid/.test(parent.display)) return zIndex;
  const lifted =
    style.opacity !== "1" ||
    [style.transform, style.filter, style.translate, style.scale].some((effect) => effect !== "none") ||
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
    colourOf(style.backgroundColor)[3] > 0.95 ||
    (style.position === "absolute" && isFrosted(style)) ||
    (tagOf(element) === "img" && /\.jpe?g\b/i.test(element.getAttribute("src") ?? ""));
  if (!solid || style.visibility !== "visible" || opacityOf(style) < 0.95) return false;
  return (
    style.clipPath === "none" &&
    style.maskImage === "none" &&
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
  const lastChild = lastElementChild(parent);
  if (lastChild && !candidates.includes(lastChild)) candidates.push(lastChild);
  for (const element of candidates) {
    const style = styleOf(element);
    const position = style.position;
    // An overlay comes last in its wrapper.
    const last =
      position === "static" && !inFlowToo && candidates.length < 32 && style.display !== "none"
        ? lastElementChild(element)
        : null;
    if (last && levelOf(style) === IN_FLOW && style.overflow === "visible") candidates.push(last);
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
