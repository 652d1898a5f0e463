// Which frames may be read. A page grant covers each frame's document as it was at the moment of sharing.

import { rectOf, shadowOf, tagOf } from "./dom.js";
import { boxShows, sightOf } from "./sight.js";
import { nextTask, startSlice } from "./slices.js";

const FRAMES = "iframe, frame, object";
const LARGE = { width: 300, height: 200 };

/** @typedef {{root: Element | null, href: string, awaited: string}} Pin */

/**
 * Null for a frame of another origin, a sandboxed one, and a plug-in.
 * @param {Element} frame
 */
export function documentIn(frame) {
  return /** @type {HTMLIFrameElement} */ (frame).contentDocument ?? null;
}

/** @param {Element} frame */
export function addressOf(frame) {
  const url = URL.parse(frame.getAttribute(tagOf(frame) === "object" ? "data" : "src") || "about:blank", frame.baseURI);
  return url && /^https?:$/.test(url.protocol) && !frame.hasAttribute("srcdoc") ? url : null;
}

export class FramePins {
  /** Null once the frame has navigated: going back does not restore it. @type {WeakMap<Element, Pin | null>} */
  #pins = new WeakMap();
  #sharedAt = Date.now();
  #stopped = false;
  /** Set while frames inside shadow roots are still being looked for. @type {Promise<void> | null} */
  search = null;

  /** @param {boolean} follow Whether frames may navigate, as under a site grant. */
  constructor(follow) {
    this.follow = follow;
    if (follow) return;
    this.#pinAll(document);
    this.search = this.#searchShadows().finally(() => (this.search = null));
  }

  /** @param {Document | ShadowRoot} root */
  #pinAll(root) {
    const roots = [root];
    for (const next of roots) {
      for (const frame of next.querySelectorAll(FRAMES)) {
        const page = documentIn(frame);
        if (this.#pins.has(frame) || (this.search && page && this.#isNewer(page))) continue;
        const loading =
          page?.URL === "about:blank"
            ? (addressOf(frame)?.href ?? (frame.hasAttribute("srcdoc") ? "about:srcdoc" : ""))
            : "";
        this.#pins.set(frame, page && { root: page.documentElement, href: page.URL, awaited: loading });
        if (page) roots.push(page);
      }
    }
  }

  /** @param {Document} page */
  #isNewer(page) {
    return (page.defaultView?.performance.timeOrigin ?? Infinity) > this.#sharedAt;
  }

  async #searchShadows() {
    /** @type {(Document | ShadowRoot)[]} */
    const roots = [document];
    let isOver = startSlice();
    for (const root of roots) {
      if (root !== document) this.#pinAll(root);
      const elements = document.createNodeIterator(root, NodeFilter.SHOW_ELEMENT);
      for (let node = elements.nextNode(); node && !this.#stopped; node = elements.nextNode()) {
        const element = /** @type {Element} */ (node);
        const tag = tagOf(element);
        const inner = tag === "iframe" || tag === "frame" ? documentIn(element) : shadowOf(element, tag);
        if (inner) roots.push(inner);
        if (!isOver()) continue;
        await nextTask();
        isOver = startSlice();
      }
    }
  }

  /** @param {Element} frame */
  mustWaitFor(frame) {
    return this.search !== null && !this.#pins.has(frame);
  }

  /**
   * @param {Element} frame
   * @param {Document} page
   */
  allows(frame, page) {
    if (this.follow) return true;
    const pin = this.#pins.get(frame);
    // What the shared page writes into a new blank frame is its own content; a new frame that loads an address is not.
    const arrives =
      pin === undefined
        ? page.URL.startsWith("about:") || (page.URL === frame.ownerDocument.URL && !addressOf(frame))
        : pin?.awaited === page.URL;
    if (arrives) this.#pins.set(frame, { root: page.documentElement, href: page.URL, awaited: "" });
    else if (!pin || pin.root !== page.documentElement || pin.href !== page.URL) this.#pins.set(frame, null);
    return this.#pins.get(frame) !== null;
  }

  stop() {
    this.#stopped = true;
  }
}

export function largeFrames() {
  return Array.from(document.querySelectorAll("iframe, frame")).flatMap((frame) => {
    const url = documentIn(frame) ? null : addressOf(frame);
    const rect = rectOf(frame);
    if (!url || rect.right - rect.left < LARGE.width || rect.bottom - rect.top < LARGE.height) return [];
    const sight = sightOf(frame);
    return sight && boxShows(sight) ? [{ host: url.host, url: url.href }] : [];
  });
}
