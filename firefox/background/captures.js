// Answers the companion's requests for a capture. Even a paired companion gets only what a grant covers.

import { Failure } from "../core/failure.js";
import { shareOf } from "./shares.js";
import { saved } from "./state.js";

/** @import { Capture } from "../core/messages.js" */
/** @import { PagePort } from "./page-port.js" */

/** @type {Map<string, PagePort>} Pages under one-off handles, while the person waits for a preview. */
export const previews = new Map();
/** @type {Map<number, AbortController>} */
const running = new Map();

/** @param {Capture} capture */
function grantedPage({ handle, connection, document }) {
  if (saved.paused) throw new Failure("paused");
  if (connection === null) return previews.get(handle) ?? refuse("not_shared");
  const share = shareOf(handle);
  if (!share?.covers(connection, document)) return refuse("not_shared");
  return share.page ?? refuse("page_busy");
}

/**
 * @param {"not_shared" | "page_busy"} code
 * @returns {never}
 */
function refuse(code) {
  throw new Failure(code);
}

/** @param {Capture} capture */
export async function serveCapture(capture) {
  const { id, request } = capture;
  const cancel = new AbortController();
  running.set(id, cancel);
  try {
    const part = await grantedPage(capture).capture(request, cancel.signal);
    grantedPage(capture);
    return { type: "captured", id, part };
  } catch (error) {
    return { type: "not_captured", id, code: error instanceof Failure ? error.code : "page_busy" };
  } finally {
    running.delete(id);
  }
}

/** @param {number} id */
export const cancelCapture = (id) => running.get(id)?.abort();

export const cancelCaptures = () => running.forEach((cancel) => cancel.abort());
