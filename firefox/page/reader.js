// Answers capture requests for one shared document, a part at a time, without holding up the tab.

import { drawnCharacters, oneLine } from "../core/text.js";
import { cleanUrl } from "../core/urls.js";
import { FramePins, largeFrames } from "./frames.js";
import { boxShows, sightOf } from "./sight.js";
import { nextTask, startSlice } from "./slices.js";
import { forgetStyles } from "./styles.js";
import { Walker } from "./walker.js";

/** @import { CaptureRequest } from "../core/blocks.js" */

/** @typedef {{walker: Walker, sent: number, lastPart: string}} Capture */

const MOST_CAPTURES = 32;
const LARGEST_PART = 400_000;
const REHEARSALS = 3;
const REHEARSED_SIZE = 12_000;
const LONGEST_TITLE = 300;
const CONFIRMED = JSON.stringify({ state: "done" });
const LOST = JSON.stringify({ state: "lost" });

// A share and the popup may each have one for this document.
let readers = 0;

/**
 * @param {object} options
 * @param {boolean} options.followFrames Whether frames may navigate, as under a site grant.
 * @param {() => boolean} options.stillShared
 */
export function createReader({ followFrames, stillShared }) {
  readers++;
  const pins = new FramePins(followFrames);
  /** Those with more than one part, least recently used first. @type {Map<string, Capture>} */
  const captures = new Map();
  const rehearsal = new AbortController();

  /** @param {AbortSignal} [signal] */
  function check(signal) {
    signal?.throwIfAborted();
    if (!stillShared()) throw new Error("The page is no longer shared.");
  }

  /**
   * @param {Walker} walker
   * @param {number} size
   * @param {AbortSignal} [signal]
   * @returns {Promise<boolean>} False if the page changed under the walk.
   */
  async function walk(walker, size, signal) {
    const wantsMore = () => walker.level !== null && (walker.controls !== null || walker.writer.weight < size);
    while (walker.refresh()) {
      const isOver = startSlice();
      while (wantsMore() && !isOver()) {
        walker.step();
        if (walker.waitingFrame) break;
      }
      if (!wantsMore()) return true;
      await (walker.waitingFrame ? pins.search : nextTask());
      check(signal);
    }
    return false;
  }

  /**
   * @param {Walker} walker
   * @param {number} size
   */
  async function walkAhead(walker, size) {
    try {
      await nextTask(); // The finished part leaves first.
      check();
      await walk(walker, size);
    } catch {
      // The request for this part meets the same fault, and reports it.
    }
  }

  return {
    /**
     * @param {CaptureRequest} request
     * @param {AbortSignal} [signal]
     */
    async capture(request, signal) {
      check(signal);
      if (request.mode === "confirm") return CONFIRMED;
      rehearsal.abort();
      const capture =
        request.part === 0 ? { walker: new Walker(request, pins), sent: -1, lastPart: "" } : captures.get(request.id);
      if (!capture || request.part < capture.sent || request.part > capture.sent + 1) return LOST;
      const { walker } = capture;
      if (request.part > 0) walker.resume();
      const intact =
        request.part === capture.sent || (await walk(walker, Math.min(request.characters, LARGEST_PART), signal));
      captures.delete(request.id);
      if (!intact) return LOST;
      // A cancelled call and its retry may both have been walking; the first to finish takes the part.
      if (request.part > capture.sent)
        [capture.sent, capture.lastPart] = [request.part, walker.writer.takePart(walker.level ? "more" : "done")];
      if (walker.level || request.part > 0) captures.set(request.id, capture);
      if (captures.size > MOST_CAPTURES) captures.delete(/** @type {string} */ (captures.keys().next().value));
      if (walker.level && request.ahead) void walkAhead(walker, Math.min(request.ahead, LARGEST_PART));
      return capture.lastPart;
    },

    /** Walks the start of the page and throws the result away, so that the first read meets compiled code. */
    async warmUp() {
      try {
        for (let round = 0; round < REHEARSALS; round++) {
          await nextTask();
          check(rehearsal.signal);
          await walk(new Walker({ mode: "text", links: false }, pins), REHEARSED_SIZE, rehearsal.signal);
        }
      } catch {
        // A real read has begun, or the share has ended.
      }
    },

    title() {
      const title = drawnCharacters(document.title.slice(0, 10 * LONGEST_TITLE));
      return oneLine(title.replace(/https?:\/\/\S+/gi, cleanUrl), LONGEST_TITLE);
    },

    largeFrames,

    dispose() {
      rehearsal.abort();
      pins.stop();
      captures.clear();
      if (--readers === 0) forgetStyles();
    },
  };
}

/** @param {Element} element */
export function isShowing(element) {
  // An empty anchor has no area of its own, so it shows where its parent does.
  const subject = element.hasChildNodes() || !element.checkVisibility() ? element : (element.parentElement ?? element);
  const sight = sightOf(subject);
  return sight !== null && subject.checkVisibility() && boxShows(sight);
}
