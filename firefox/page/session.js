// The page's end of one port to the background. It serves one pinned document, then closes for good.

import { api } from "../api.js";
import { pinDocument } from "./pin.js";
import { createReader } from "./reader.js";

/**
 * @typedef {{type: "capture", id: number, request: any} | {type: "cancel", id: number}
 *   | {type: "describe", id: number, visited?: string} | {type: "frames", id: number}} ToPage
 * @typedef {{id: number, value?: unknown, failed?: true} | {moved: true}} FromPage
 * @typedef {"page" | "site" | "look"} Purpose A look serves the popup, and no grant.
 */

/**
 * Pins this document for the port that the background opens next.
 * @param {string} name
 * @param {Purpose} purpose
 */
export function offer(name, purpose) {
  /** @type {browser.runtime.Port | undefined} */
  let port;
  /** @type {Map<number, AbortController>} */
  const captures = new Map();
  const pin = pinDocument(() => {
    port?.postMessage({ moved: true });
    port?.disconnect();
  });
  const reader = createReader({ followFrames: purpose === "site", stillShared: () => pin.holds() });

  /** @param {Exclude<ToPage, {type: "cancel"}>} message */
  async function answer(message) {
    if (message.type === "describe") return pin.holds(message.visited) && reader.title();
    if (message.type === "frames") return reader.largeFrames();
    const cancel = new AbortController();
    captures.set(message.id, cancel);
    try {
      return await reader.capture(message.request, cancel.signal);
    } finally {
      captures.delete(message.id);
    }
  }

  /** @param {ToPage} message */
  async function receive(message) {
    if (message.type === "cancel") return captures.get(message.id)?.abort();
    if (!pin.holds()) return;
    const reply = await answer(message).then(
      (value) => ({ id: message.id, value }),
      () => ({ id: message.id, failed: true }),
    );
    // In the same task as the reply, so that nothing of a later page can be in it.
    if (pin.holds()) port?.postMessage(reply);
  }

  /** @param {browser.runtime.Port} opened */
  function accept(opened) {
    if (opened.name !== name) return;
    api.runtime.onConnect.removeListener(accept);
    if (!pin.holds()) return opened.disconnect();
    port = opened;
    port.onMessage.addListener((message) => receive(/** @type {ToPage} */ (message)));
    port.onDisconnect.addListener(pin.release);
  }

  api.runtime.onConnect.addListener(accept);
  pin.signal.addEventListener("abort", () => reader.dispose());
  if (purpose !== "look") {
    pin.noteAnchors();
    void reader.warmUp();
  }
  return { href: pin.href, type: document.contentType, title: reader.title() };
}
