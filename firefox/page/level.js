// One open element of the walk, and its place among its children in the tree as it is drawn.

import { firstChild, nextSibling, parentNode } from "./dom.js";

/** @import { Sight } from "./sight.js" */

export class Level {
  /** The nearest level that starts a new block, perhaps this one. @type {Level} */
  owner = this;
  kind = "box";
  depth = 0;
  /** Its tag, class and id. They never leave the page. */
  names = "";
  /** The paint level of a pseudo-element that hides its text. @type {number | null} */
  veil = null;
  /** Its index in the capture's boxes, once it has been sent. */
  box = -1;
  /** An item's number, or a cell's column span. */
  number = 0;
  rows = 0;
  marks = 0;
  /** The nearest level that added a mark. Text under one such level is one span. @type {Level | null} */
  marker = null;
  /** @type {{url: string} | null} */
  link = null;
  /** @type {{next: number, step: number} | null} */
  counter = null;
  inCode = false;
  inMath = false;
  inReading = false;
  /** Inside a box that sits in a line of text. */
  inLine = false;
  /** Text to either side may be on another line without any space between. */
  apart = false;
  /** How many child elements have been entered. */
  entered = 0;
  /** Collects the visible text inside, for a label. @type {{text: string} | null} */
  collector = null;
  /** Ruby readings, which are written after the whole of their base. @type {{text: string} | null} */
  reading = null;
  /** @type {(() => void)[] | null} */
  closers = null;
  /** The document that this frame element holds. @type {Document | null} */
  content = null;

  /** @type {Node | null} */
  #container = null;
  /** @type {Node[] | null} */
  #listed = null;
  #index = 0;
  /** @type {Node | null} */
  #last = null;
  /** @type {Node | null} */
  #next = null;

  /**
   * @param {Level | null} parent
   * @param {Element} element
   * @param {string} tag
   * @param {string} display
   * @param {Sight} sight
   */
  constructor(parent, element, tag, display, sight) {
    this.parent = parent;
    this.element = element;
    this.tag = tag;
    this.display = display;
    this.sight = sight;
    if (!parent) return;
    this.depth = parent.depth + 1;
    this.owner = parent.owner;
    this.veil = parent.veil;
    this.marks = parent.marks;
    this.marker = parent.marker;
    this.link = parent.link;
    this.counter = parent.counter;
    this.inCode = parent.inCode;
    this.inMath = parent.inMath;
    this.inLine = parent.inLine;
    this.collector = parent.collector;
    this.reading = parent.reading;
    this.inReading = parent.inReading;
  }

  /** @param {Node} container */
  walkChildrenOf(container) {
    this.#container = container;
    this.#next = firstChild(container);
  }

  /** @param {Node[]} nodes */
  walkOnly(nodes) {
    this.#listed = nodes;
  }

  nextChild() {
    if (this.#listed) return this.#listed[this.#index++] ?? null;
    const child = this.#next;
    if (!child) return null;
    this.#last = child;
    this.#next = nextSibling(child);
    return child;
  }

  collect() {
    const outer = this.parent?.collector ?? null;
    if (this.collector && this.collector !== outer) return this.collector;
    const own = (this.collector = { text: "" });
    if (outer) this.onLeave(() => (outer.text += own.text));
    return own;
  }

  /** @param {() => void} closer */
  onLeave(closer) {
    (this.closers ??= []).unshift(closer);
  }

  /** Finds its place again after the page's own scripts have run. False if the place is gone. */
  relocate() {
    if (!this.element.isConnected) return false;
    if (!this.#container) return !this.#listed?.[this.#index] || this.#listed[this.#index].isConnected;
    if (!this.#last) this.#next = firstChild(this.#container);
    else if (parentNode(this.#last) === this.#container) this.#next = nextSibling(this.#last);
    else return this.#next !== null && parentNode(this.#next) === this.#container;
    return true;
  }
}
