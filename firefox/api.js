// The one seam between browsers: Chromium offers the same promise-based API under another name.

/** @type {typeof browser} */
export const api = globalThis.browser ?? /** @type {any} */ (globalThis).chrome;

export const isFirefox = () => api.runtime.getURL("").startsWith("moz-");
