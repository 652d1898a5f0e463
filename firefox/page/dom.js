// DOM accessors, bound once. In a content script each property lookup crosses Firefox's Xray wrappers, which
// costs more than the getter itself. Bound getters also cannot be shadowed by a form's named fields.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */

/**
 * @param {Function} method
 * @returns {(self: any, ...args: any[]) => any}
 */
const unbind = (method) => Function.prototype.call.bind(method);

/**
 * @param {object} sample
 * @param {string} name
 * @returns {(self: any) => any}
 */
function getter(sample, name) {
  for (let owner = sample; owner; owner = Object.getPrototypeOf(owner)) {
    const get = Object.getOwnPropertyDescriptor(owner, name)?.get;
    if (get) return unbind(get);
  }
  // Chromium serves style properties without getters.
  return (self) => self[name];
}

/** @type {(node: Node) => Node | null} */
export const firstChild = getter(Node.prototype, "firstChild");
/** @type {(node: Node) => Node | null} */
export const nextSibling = getter(Node.prototype, "nextSibling");
/** @type {(node: Node) => Node | null} */
export const parentNode = getter(Node.prototype, "parentNode");
/** @type {(element: Element) => Element | null} */
export const firstElementChild = getter(Element.prototype, "firstElementChild");
/** @type {(node: Node) => number} */
export const nodeType = getter(Node.prototype, "nodeType");
/** @type {(node: Node) => string} */
export const textOf = getter(CharacterData.prototype, "data");
/** @type {(element: Element) => string} */
export const tagOf = getter(Element.prototype, "localName");
/** @type {(element: Element) => boolean} */
export const hasAttributes = unbind(Element.prototype.hasAttributes);
/** @type {(element: Element, name: string) => string | null} */
export const attribute = unbind(Element.prototype.getAttribute);
/** @type {(element: Element, pseudo?: string) => CSSStyleDeclaration} */
export const styleOf = window.getComputedStyle.bind(window);

const PROPERTIES = /** @type {const} */ ([
  "backgroundColor",
  "backgroundImage",
  "clipPath",
  "contain",
  "content",
  "contentVisibility",
  "display",
  "filter",
  "float",
  "fontSize",
  "maskImage",
  "mixBlendMode",
  "opacity",
  "overflow",
  "position",
  "rotate",
  "textDecorationLine",
  "transform",
  "verticalAlign",
  "visibility",
  "webkitTextFillColor",
  "webkitTextSecurity",
  "webkitUserModify",
  "whiteSpaceCollapse",
]);
const sampleStyle = styleOf(document.documentElement);
export const css = /** @type {Record<typeof PROPERTIES[number], (style: CSSStyleDeclaration) => string>} */ (
  Object.fromEntries(PROPERTIES.map((name) => [name, name in sampleStyle ? getter(sampleStyle, name) : () => ""]))
);

const [left, top, right, bottom] = ["left", "top", "right", "bottom"].map((side) => getter(DOMRectReadOnly.prototype, side));
/** @type {(rect: DOMRect) => Rect} */
const plain = (rect) => ({ left: left(rect), top: top(rect), right: right(rect), bottom: bottom(rect) });
const elementRect = unbind(Element.prototype.getBoundingClientRect);
const rangeRect = unbind(Range.prototype.getBoundingClientRect);
const selectContents = unbind(Range.prototype.selectNodeContents);
const range = document.createRange();

/** @param {Element} element */
export const rectOf = (element) => plain(elementRect(element));

/** @param {Node} text */
export function textRect(text) {
  selectContents(range, text);
  return plain(rangeRect(range));
}

/**
 * @param {Node} text
 * @param {number} start
 * @param {number} end
 */
export function partRect(text, start, end) {
  range.setStart(text, start);
  range.setEnd(text, end);
  return plain(rangeRect(range));
}

// Other elements can only have the browser's own shadow roots, which Firefox 140 would hand over too.
const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);
/** @type {(element: Element) => ShadowRoot | null} */
const anyShadowRoot =
  "openOrClosedShadowRoot" in document.documentElement
    ? getter(document.documentElement, "openOrClosedShadowRoot")
    : (element) =>
        "attachInternals" in element ? /** @type {any} */ (globalThis).chrome.dom.openOrClosedShadowRoot(element) : null;

/**
 * @param {Element} element
 * @param {string} tag
 */
export function shadowOf(element, tag) {
  return SHADOW_HOSTS.has(tag) || tag.includes("-") ? anyShadowRoot(element) : null;
}

/**
 * The first children of an element. Searches among siblings are bounded, so that a read stays linear.
 * @param {Element} element
 */
export function someChildren(element) {
  const children = [];
  let child = (shadowOf(element, tagOf(element)) ?? element).firstElementChild;
  for (; child && children.length < 24; child = child.nextElementSibling) children.push(child);
  return children;
}
