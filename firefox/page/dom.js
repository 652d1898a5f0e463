// DOM accessors, looked up once. In a content script each lookup on a node crosses Firefox's Xray wrappers, which
// costs more than the getter itself. These also cannot be shadowed by a form's named fields.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */

/**
 * @param {object} prototype
 * @param {string} name
 */
const getter = (prototype, name) =>
  /** @type {(this: any) => any} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);

// Each has a function of its own, because the compiler then calls the getter directly.
const getFirstChild = getter(Node.prototype, "firstChild");
const getNextSibling = getter(Node.prototype, "nextSibling");
const getParentNode = getter(Node.prototype, "parentNode");
const getOwnerDocument = getter(Node.prototype, "ownerDocument");
const getNodeType = getter(Node.prototype, "nodeType");
const getData = getter(CharacterData.prototype, "data");
const getFirstElementChild = getter(Element.prototype, "firstElementChild");
const getNextElementSibling = getter(Element.prototype, "nextElementSibling");
const getLastElementChild = getter(Element.prototype, "lastElementChild");
const getLocalName = getter(Element.prototype, "localName");
const getAnyShadowRoot = getter(Element.prototype, "openOrClosedShadowRoot");
const { getAttribute, hasAttributes: hasAnyAttribute, getBoundingClientRect, matches: matchesSelector } = Element.prototype;

/** @type {(node: Node) => Node | null} */
export const firstChild = (node) => getFirstChild.call(node);
/** @type {(node: Node) => Node | null} */
export const nextSibling = (node) => getNextSibling.call(node);
/** @type {(node: Node) => Node | null} */
export const parentNode = (node) => getParentNode.call(node);
/** @type {(node: Node) => Document} */
export const documentOf = (node) => getOwnerDocument.call(node);
/** @type {(node: Node) => number} */
export const nodeType = (node) => getNodeType.call(node);
/** @type {(node: Node) => string} */
export const textOf = (node) => getData.call(node);
/** @type {(element: Element) => Element | null} */
export const firstElementChild = (element) => getFirstElementChild.call(element);
/** @type {(element: Element) => Element | null} */
export const nextElementSibling = (element) => getNextElementSibling.call(element);
/** @type {(element: Element) => Element | null} */
export const lastElementChild = (element) => getLastElementChild.call(element);
/** @type {(element: Element) => string} */
export const tagOf = (element) => getLocalName.call(element);
/** @type {(element: Element) => boolean} */
export const hasAttributes = (element) => hasAnyAttribute.call(element);
/** @type {(element: Element, name: string) => string | null} */
export const attribute = (element, name) => getAttribute.call(element, name);
/** @type {(element: Element, selector: string) => boolean} */
export const matches = (element, selector) => matchesSelector.call(element, selector);

/** @type {(rect: DOMRect) => Rect} */
const plain = ({ left, top, right, bottom }) => ({ left, top, right, bottom });
const range = document.createRange();

/** @param {Element} element */
export const rectOf = (element) => plain(getBoundingClientRect.call(element));

/** @param {Node} text */
export function textRect(text) {
  range.selectNodeContents(text);
  return plain(range.getBoundingClientRect());
}

/**
 * @param {Node} text
 * @param {number} start
 * @param {number} end
 */
export function partRect(text, start, end) {
  range.setStart(text, start);
  range.setEnd(text, end);
  return plain(range.getBoundingClientRect());
}

// Other elements can only have the browser's own shadow roots, which Firefox 140 would hand over too.
const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);
/** @type {(element: Element) => ShadowRoot | null} */
const anyShadowRoot =
  "openOrClosedShadowRoot" in document.documentElement
    ? (element) => getAnyShadowRoot.call(element)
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
  const shadow = shadowOf(element, tagOf(element));
  let child = shadow ? shadow.firstElementChild : firstElementChild(element);
  for (; child && children.length < 24; child = nextElementSibling(child)) children.push(child);
  return children;
}
