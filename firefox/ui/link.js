// The state of the link to the companion, and the controls that stop and restart everything.

import { button, h } from "./dom.js";
import { GIVES_ACCESS } from "./guard.js";
import { attempt, send } from "./page.js";
import { notice } from "./parts.js";
import { sentence, t } from "./text.js";

/** @import {View} from "../core/types.js" */

/** @param {View} view */
export function masthead({ link }) {
  return h(
    "header",
    {},
    h("img", { src: "../icons/app-96.png", alt: "" }),
    h("h1", {}, t("extensionName")),
    h("p", { id: "status", role: "status", "data-link": link }, t(`status_${link}`)),
  );
}

/**
 * What keeps clients from reading, each with its next step.
 * @param {View} view
 */
export function stateNotices({ link, paused, pairing }) {
  const port = String(pairing?.port);
  /** @param {"resume" | "reconnect"} command */
  const restart = (command) => button(t(command), () => attempt(() => send(command)), { class: "primary", ...GIVES_ACCESS });
  return [
    link === "offline" && notice("warning", sentence("stateOffline")),
    link === "proof_failed" && notice("warning", sentence("stateProofFailed", port)),
    link === "disconnected" && notice("info", t("stateDisconnected"), restart("reconnect")),
    paused && notice("info", t("statePaused"), restart("resume")),
  ];
}

/**
 * @param {View} view
 * @param {string} [place]
 */
export function stopButtons({ link, paused }, place) {
  /** @param {"pause" | "disconnect"} command */
  const stop = (command) => button(t(command), () => attempt(() => send(command), place), { title: t(`${command}Help`) });
  // An inactive stop keeps its place, so that a double click does not land on its neighbour.
  const spent = (/** @type {string} */ label) => h("button", { type: "button", disabled: true }, label);
  return [paused ? spent(t("pausedAlready")) : stop("pause"), link !== "disconnected" && stop("disconnect")];
}
