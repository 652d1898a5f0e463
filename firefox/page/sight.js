// A Sight carries all that an element and its ancestors do to what is inside it: fade, clip, cover, or paint behind it.

import { contains, fillsWindow, intersect, NOWHERE, overflowClip, showsIn, viewportClips } from "./clip.js";
import { EVERYWHERE, IN_FLOW, isOpaque, layersIn, levelOf, liesAbove } from "./covers.js";
import { matches, rectOf, tagOf } from "./dom.js";
import { backdropAt, backdropOf, canvasOf, filtered, opacityOf } from "./paint.js";
import { clipBounds, clipPathBounds } from "./shapes.js";
import { styleOf } from "./styles.js";

/** @import { Clip } from "./clip.js" */
/** @import { Layer } from "./covers.js" */
/** @import { Rect } from "./dom.js" */
/** @import { Backdrop } from "./paint.js" */

/**
 * @typedef {object} Sight
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {Sight | null} parent
 * @property {number} opacity
 * @property {number} scale Of the frame that holds this document.
 * @property {Backdrop} backdrop
 * @property {Clip} flow
 * @property {Clip} absolute Positioned descendants escape the overflow of ancestors that do not contain them.
 * @property {Clip} fixed
 * @property {Layer[]} layers Opaque boxes that may lie above descendants.
 * @property {Layer[]} covers Those that lie above this element.
 * @property {boolean} positioned
 * @property {boolean} floating
 * @property {boolean} turned Rotated to face away.
 * @property {boolean} inSvg
 * @property {boolean} deferred Inside `content-visibility: auto`, which is laid out only on demand.
 * @property {"none" | "faint" | "clear" | null} ink How its own text is painted; worked out on first use.
 */

const FAINTEST = 0.1;
/** @type {Layer[]} */
const NONE = [];

/**
 * @param {Document} page
 * @param {Sight | null} frame
 * @returns {Sight}
 */
export function documentSight(page, frame) {
  const element = page.documentElement;
  const shown = frame && rectOf(frame.element);
  const view = /** @type {Window} */ (page.defaultView);
  const scale =
    frame && shown
      ? frame.scale *
        Math.min(1, (shown.right - shown.left) / view.innerWidth, (shown.bottom - shown.top) / view.innerHeight)
      : 1;
  return {
    element,
    style: styleOf(element),
    parent: null,
    opacity: frame?.opacity ?? 1,
    scale,
    backdrop: canvasOf(page, frame?.backdrop ?? null),
    ...viewportClips(page),
    layers: NONE,
    covers: NONE,
    positioned: false,
    floating: false,
    turned: false,
    inSvg: false,
    deferred: false,
    ink: null,
  };
}

/**
 * Null if nothing inside the element can show.
 * @param {Sight} parent
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @returns {Sight | null}
 */
export function sightInto(parent, element, tag, style, display) {
  /** @type {Sight} */
  const sight = {
    element,
    style,
    parent,
    opacity: parent.opacity,
    scale: parent.scale,
    backdrop: parent.backdrop,
    flow: parent.flow,
    absolute: parent.absolute,
    fixed: parent.fixed,
    layers: parent.layers,
    covers: parent.covers,
    positioned: false,
    floating: false,
    turned: parent.turned,
    inSvg: tag === "svg" || (parent.inSvg && tag !== "foreignObject"),
    deferred: parent.deferred,
    ink: null,
  };
  if (display === "contents") return sight;
  const { filter } = style;
  sight.opacity *= opacityOf(style, filter);
  if (sight.opacity < FAINTEST) return null;

  const position = style.position;
  sight.positioned = position !== "static";
  if (position === "absolute" || position === "fixed") float(sight, position);
  if (position !== "static" || sight.layers !== NONE) stack(sight, parent, position);
  const isCanvas = tag === "html" || tag === "body";
  sight.backdrop = backdropOf(
    isCanvas ? null : element,
    style,
    tag === "html" ? sight.backdrop : filtered(sight.backdrop, filter),
  );
  const clipPath = style.clipPath;
  if (clipPath !== "none") cut(sight, clipPathBounds(clipPath, rectOf(element), element));
  // The cells of a collapsed column have no width, but their text keeps its own.
  if (display === "table-cell" && (tag === "td" || tag === "th") && element.clientWidth === 0) return null;
  if ((display !== "inline" || tag === "svg") && !confine(sight, tag)) return null;
  if (position !== "static")
    sight.absolute = sight.flow.clamp === parent.flow.clamp ? sight.flow : intersect(sight.flow, rectOf(element));
  if (position !== "static" || tag === "body" || display === "grid") addLayers(sight, display === "grid");
  return sight;
}

/**
 * @param {Sight} sight
 * @param {boolean} inFlowToo
 */
function addLayers(sight, inFlowToo) {
  const layers = layersIn(sight.element, inFlowToo);
  if (layers.length) sight.layers = [...sight.layers.slice(-8), ...layers];
}

/**
 * @param {Sight} sight
 * @param {"absolute" | "fixed"} position
 */
function float(sight, position) {
  const { element, style } = sight;
  const rect = rectOf(element);
  sight.floating = true;
  // The top layer is above everything and outside every clip.
  if (matches(element, ":modal, :popover-open"))
    Object.assign(sight, viewportClips(element.ownerDocument), { layers: NONE, covers: NONE });
  sight.flow = sight[position];
  sight.backdrop = backdropAt(sight.backdrop, rect, position === "absolute");
  if (position === "fixed") {
    const [layers, covers] = [sight.layers, sight.covers].map((all) =>
      all.filter((layer) => fillsWindow(layer.element, styleOf(layer.element))),
    );
    [sight.layers, sight.covers] = [layers.length ? layers : NONE, covers];
  }
  if (style.clip !== "auto") cut(sight, clipBounds(style.clip, rect));
}

/**
 * @param {Sight} sight
 * @param {Sight} parent
 * @param {string} position
 */
function stack(sight, parent, position) {
  const { element, style } = sight;
  const level = levelOf(style, parent.style);
  let layers = sight.layers;
  if (level <= -1) {
    layers = [...layers, ...layersIn(parent.element, true)];
    const sinks =
      parent.style.zIndex === "auto" && parent.style.isolation === "auto" && parent.style.transform === "none";
    if (sinks && parent.backdrop.element === parent.element && isOpaque(parent.element, parent.style)) {
      layers.push({ element: parent.element, rect: rectOf(parent.element), level: IN_FLOW });
    }
  }
  if (!layers.length) return;
  layers = layers.filter((layer) => layer.element !== element);
  const above = layers.filter((layer) => liesAbove(layer, element, level));
  if (level === IN_FLOW && layers.length === sight.layers.length)
    sight.covers = above.length ? [...new Set([...sight.covers, ...above])] : sight.covers;
  else sight.covers = [...sight.covers.filter((cover) => !sight.layers.includes(cover)), ...above];
  // A stacking context settles the order for everything inside; without one, a descendant may still rise above a layer.
  const settled = position === "static" ? level !== IN_FLOW : style.zIndex !== "auto";
  sight.layers = settled || !above.length ? NONE : above;
}

/**
 * @param {Sight} sight
 * @param {Rect} bounds
 */
function cut(sight, bounds) {
  sight.flow = intersect(sight.flow, bounds);
  sight.absolute = intersect(sight.absolute, bounds);
  sight.fixed = intersect(sight.fixed, bounds);
}

/**
 * Applies what only boxes have: overflow, containment and transforms. False if they hide everything.
 * @param {Sight} sight
 * @param {string} tag
 */
function confine(sight, tag) {
  const { element, style } = sight;
  const skipping = style.contentVisibility;
  if (skipping === "hidden") return false;
  const contain = style.contain;
  const contained = contain !== "none" && /paint|strict|content/.test(contain);
  // The viewport takes over the overflow of the root, or else of the body.
  const handedOver =
    tag === "html" || (tag === "body" && styleOf(element.ownerDocument.documentElement).overflow === "visible");
  if (skipping === "auto" && isDeferred(element)) {
    // Until it nears the viewport, such a box has a stand-in height.
    const rect = rectOf(element);
    const shut = [style.maxHeight, /** @type {HTMLElement} */ (element).style?.height].some(
      (height) => parseFloat(height) === 0,
    );
    const open = !shut && showsIn(sight.flow, { ...rect, top: rect.top - 8, bottom: rect.top + 8 });
    sight.flow = open ? { ...intersect(sight.flow, rect), bottom: Infinity } : NOWHERE;
    sight.deferred = true;
  } else if (!handedOver && (contained || skipping === "auto" || hasOverflowRule(style))) {
    const outer = sight.flow;
    sight.flow = overflowClip(element, style, outer);
    const scrolledOver = sight.backdrop.scrolledOver || /auto|scroll/.test(style.overflow);
    sight.backdrop = { ...sight.backdrop, scrolledOver, bottom: Infinity };
    if (sight.covers.length && !contains(outer, sight.flow)) {
      // What scrolls is seen through the box, so it is covered exactly when the box is.
      const box = rectOf(element);
      sight.covers = sight.covers
        .filter((cover) => contains(cover.rect, box))
        .map((cover) => ({ ...cover, rect: EVERYWHERE }));
      sight.layers = NONE;
    }
  }
  const transform = style.transform;
  const rotate = style.rotate;
  if (transform !== "none" || rotate !== "none" || contained || skipping === "auto")
    sight.absolute = sight.fixed = sight.flow;
  if (transform !== "none" && !sight.positioned) addLayers(sight, false);
  if (transform.startsWith("matrix3d") && Number(transform.split(",")[10]) < 0) sight.turned = !sight.turned;
  if (/^[xy] /.test(rotate) && Math.cos((parseFloat(rotate.slice(2)) * Math.PI) / 180) < 0) sight.turned = !sight.turned;
  return !(sight.turned && style.backfaceVisibility === "hidden");
}

/** @param {CSSStyleDeclaration} style Its two longhands are quicker to read than the shorthand. */
function hasOverflowRule(style) {
  return style.overflowY !== "visible" || style.overflowX !== "visible";
}

/** @param {Element} element One with `content-visibility: auto`. */
function isDeferred(element) {
  const child = element.firstElementChild;
  if (child?.checkVisibility()) return !child.checkVisibility({ contentVisibilityAuto: true });
  const rect = rectOf(element);
  return rect.top > innerHeight || rect.bottom < 0;
}

/**
 * @param {Sight} sight
 * @param {Rect} rect
 */
export function isCovered(sight, rect) {
  return sight.covers.some((cover) => contains(cover.rect, rect));
}

/**
 * Whether a box, such as a frame or a field, can be seen.
 * @param {Sight} sight
 */
export function boxShows(sight) {
  const rect = rectOf(sight.element);
  // A field's own overflow clips what is in it, not the field.
  const clip = sight.flow === NOWHERE ? NOWHERE : { ...sight.flow, clamp: sight.parent?.flow.clamp ?? null };
  return sight.style.visibility === "visible" && showsIn(clip, rect) && !isCovered(sight, rect);
}

/**
 * Some pages keep a section transparent until it is scrolled to.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function awaitsReveal(element, style) {
  if (style.opacity !== "0" || !/static|relative/.test(style.position)) return false;
  const rect = rectOf(element);
  return rect.top > innerHeight && rect.bottom - rect.top > 60 && rect.right - rect.left > 200;
}

/**
 * The sight inside any element of the top document, or null if an ancestor hides it.
 * @param {Element} element
 */
export function sightOf(element) {
  const chain = [];
  /** @type {Element | null} */
  let link = element;
  for (
    ;
    link;
    link = link.assignedSlot ?? link.parentElement ?? /** @type {ShadowRoot | null} */ (link.parentNode)?.host ?? null
  )
    chain.push(link);
  /** @type {Sight | null} */
  let sight = documentSight(document, null);
  for (const ancestor of chain.reverse()) {
    const style = styleOf(ancestor);
    const display = style.display;
    sight = sight && display !== "none" ? sightInto(sight, ancestor, tagOf(ancestor), style, display) : null;
  }
  return sight;
}
