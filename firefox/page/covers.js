// Opaque boxes that lie on top of their siblings. Text scrolls out from under a fixed box, unless it fills the window.

import { contains } from "./clip.js";
import { colourOf } from "./colour.js";
import { css, rectOf, someChildren, styleOf, tagOf } from "./dom.js";
import { opacityOf } from "./paint.js";

/** @import { Rect } from "./dom.js" */

/** @typedef {{element: Element, rect: Rect, level: number}} Layer */

/** @type {Rect} */
export const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/**
 * Where a box is painted among its siblings: positioned boxes go above those in the flow.
 * @param {CSSStyleDeclaration} style
 */
export function levelOf(style) {
  return css.position(style) === "static" ? -0.5 : parseInt(style.zIndex) || 0;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isOpaque(element, style) {
  const solid =
    colourOf(css.backgroundColor(style))[3] > 0.95 ||
    (tagOf(element) === "img" && /\.jpe?g\b/i.test(element.getAttribute("src") ?? ""));
  if (!solid || css.visibility(style) !== "visible" || opacityOf(style) < 0.95) return false;
  return (
    css.clipPath(style) === "none" &&
    style.clip === "auto" &&
    style.mixBlendMode === "normal" &&
    !style.backgroundClip.includes("text") &&
    style.backfaceVisibility !== "hidden"
  );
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
    if (last && opacityOf(style) === 1 && css.overflow(style) === "visible") candidates.push(last);
    if (position === "fixed" && isOpaque(element, style) && fillsWindow(element))
      layers.push({ element, rect: EVERYWHERE, level: levelOf(style) });
    const stays = position === "absolute" || (inFlowToo && position !== "fixed" && position !== "sticky");
    if (
      stays &&
      isOpaque(element, style) &&
      !element.matches("dialog, [role=dialog], [role=menu], [role=listbox], [popover]")
    ) {
      layers.push({ element, rect: rectOf(element), level: levelOf(style) });
    }
  }
  return layers;
}

/** @param {Element} element */
function fillsWindow(element) {
  const view = /** @type {Window} */ (element.ownerDocument.defaultView);
  const scrollBar = 20;
  return contains(rectOf(element), {
    left: 0,
    top: 0,
    right: view.innerWidth - scrollBar,
    bottom: view.innerHeight - scrollBar,
  });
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
