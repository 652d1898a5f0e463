// Runs a page: draws it from the background's view, sends commands and keeps the last one's problem.

import { api } from "../api.js";
import { draw, h } from "./dom.js";
import { guarded } from "./guard.js";
import { sentence, t } from "./text.js";

/** @import {Answer, Commands, View} from "../core/types.js" */
/** @import {Content} from "./dom.js" */

const REJOIN_MS = 500;

/** @type {View | null} */
let view = null;
/** @type {((view: View) => Content) | null} */
let describe = null;
/** @type {{place: string, refusal: Refusal} | null} */
let problem = null;

/** Something that the person should be told, by the code of its `error_` message. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {Content[]} details
   */
  constructor(code, ...details) {
    super(code);
    this.details = details;
  }
}

/** @param {(view: View) => unknown} onChange */
export function followView(onChange) {
  const port = api.runtime.connect({ name: "view" });
  port.onMessage.addListener((message) => {
    view = /** @type {View} */ (message);
    redraw();
    onChange(view);
  });
  // The browser has stopped the background. Until it is back, nothing vouches for the link.
  port.onDisconnect.addListener(() => {
    if (view?.link === "connected") view = { ...view, link: "connecting" };
    redraw();
    setTimeout(() => followView(onChange), REJOIN_MS);
  });
}

/** @param {(view: View) => Content} page */
export function show(page) {
  document.documentElement.lang = t("language");
  describe = page;
  redraw();
}

export function redraw() {
  if (!view || !describe) return;
  const content = describe(view);
  const focused = document.activeElement;
  const landings = [...document.querySelectorAll("[tabindex='-1']")].filter((part) => part.contains(focused));
  guarded(() => draw(document.body, content), document.body.childElementCount === 0);
  // When the focused control goes, the keyboard carries on from the nearest part that held it.
  if (focused?.isConnected) return;
  /** @type {HTMLElement | undefined} */ (landings.findLast((part) => part.isConnected))?.focus({
    preventScroll: true,
  });
}

/**
 * @template {keyof Commands} Name
 * @param {Name} command
 * @param {Parameters<Commands[Name]>} args
 * @returns {Promise<Awaited<ReturnType<Commands[Name]>>>}
 */
export async function send(command, ...args) {
  /** @type {Answer} */
  const answer = await api.runtime.sendMessage({ command, args: args[0] ?? {} });
  if (answer.error) throw new Refusal(answer.error);
  return /** @type {Awaited<ReturnType<Commands[Name]>>} */ (answer.value);
}

/**
 * Does what the person asked for. It starts within their click, as permission prompts require.
 * @param {() => unknown} work
 * @param {string} place Which `problemAt` tells of a failure.
 */
export async function attempt(work, place = "page") {
  problem = null;
  try {
    await work();
  } catch (error) {
    report(error, place);
  }
  redraw();
}

/**
 * @param {unknown} error
 * @param {string} place
 */
export function report(error, place = "page") {
  if (!(error instanceof Refusal)) console.error(error);
  problem = { place, refusal: error instanceof Refusal ? error : new Refusal("unexpected") };
}

/** @param {string} place */
export function problemAt(place = "page") {
  if (problem?.place !== place) return null;
  const { message, details } = problem.refusal;
  return h("div", { class: "notice error", role: "alert" }, h("p", {}, sentence(`error_${message}`, ...details)));
}
