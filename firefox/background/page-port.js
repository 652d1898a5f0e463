// The background's end of one port to one document. What comes back over it is only ever treated as text.

import { api } from "../api.js";
import { Failure, within } from "../core/failure.js";
import { randomHex } from "../core/proofs.js";

/** @import { FromPage, Purpose, offer } from "../page/session.js" */

const INJECT_MILLISECONDS = 10_000;

/**
 * Runs in the page, where only a dynamic import can load a module.
 * @param {string} name
 * @param {Purpose} purpose
 */
async function loadSession(name, purpose) {
  // @ts-expect-error Both browsers have `chrome` in a content script.
  const session = await import(chrome.runtime.getURL("page/session.js"));
  return session.offer(name, purpose);
}

export class PagePort {
  /** Called once, when the document has gone or the tab has moved on. */
  onGone = () => {};
  isOpen = true;
  #port;
  #nextId = 1;
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #waiting = new Map();

  /**
   * @param {number} tabId
   * @param {Purpose} purpose
   */
  static async open(tabId, purpose) {
    const name = randomHex(8);
    const func = /** @type {any} */ (loadSession);
    const injecting = api.scripting.executeScript({ target: { tabId }, func, args: [name, purpose] }).catch(() => []);
    const [injection] = await within(INJECT_MILLISECONDS, "page_busy", injecting);
    if (!injection?.result) throw new Failure("cannot_share");
    return new PagePort(api.tabs.connect(tabId, { name, frameId: 0 }), injection.result);
  }

  /**
   * @param {browser.runtime.Port} port
   * @param {ReturnType<typeof offer>} pinned
   */
  constructor(port, pinned) {
    this.#port = port;
    this.href = pinned.href;
    this.type = pinned.type;
    this.title = pinned.title;
    port.onMessage.addListener((message) => this.#receive(/** @type {FromPage} */ (message)));
    port.onDisconnect.addListener(() => {
      void api.runtime.lastError; // Chromium complains unless it is read.
      this.gone();
    });
  }

  /**
   * @param {unknown} request
   * @param {AbortSignal} signal
   * @returns {Promise<string>}
   */
  capture(request, signal) {
    return this.#ask({ type: "capture", request }, signal).then(String);
  }

  /**
   * Has the page check its pin, and refreshes the title.
   * @param {string} [visited]
   */
  async describe(visited) {
    this.title = await this.#ask({ type: "describe", visited });
  }

  /** @returns {Promise<{host: string, url: string}[]>} */
  largeFrames() {
    return this.#ask({ type: "frames" });
  }

  close() {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.#port.disconnect();
    for (const waiting of this.#waiting.values()) waiting.reject(new Failure("not_shared"));
  }

  gone() {
    if (!this.isOpen) return;
    this.close();
    this.onGone();
  }

  /**
   * @param {object} message
   * @param {AbortSignal} [signal]
   */
  async #ask(message, signal) {
    if (!this.isOpen) throw new Failure("not_shared");
    const id = this.#nextId++;
    const waiting = Promise.withResolvers();
    this.#waiting.set(id, waiting);
    signal?.addEventListener("abort", () => {
      if (this.isOpen) this.#port.postMessage({ type: "cancel", id });
      waiting.reject(new Failure("page_busy"));
    });
    this.#port.postMessage({ ...message, id });
    return waiting.promise.finally(() => this.#waiting.delete(id));
  }

  /** @param {FromPage} message */
  #receive(message) {
    if ("moved" in message) return this.gone();
    const waiting = this.#waiting.get(message.id);
    if (message.failed) waiting?.reject(new Failure("page_busy"));
    else waiting?.resolve(message.value);
  }
}
