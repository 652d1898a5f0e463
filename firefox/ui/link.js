// The state of the link to the companion, and the controls that stop and restart everything.

import { button, h } from "./dom.js";
import { GIVES_ACCESS } from "./guard.js";
import { attempt, send } from "./page.js";
import { explained, notice } from "./parts.js";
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
  const restart = (command) =>
    button(t(command), () => attempt(() => send(command)), { class: "primary", ...GIVES_ACCESS });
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
export function pauseButton({ paused }, place) {
  return button(t("pause"), () => attempt(() => send("pause"), place), { title: t("pauseHelp"), disabled: paused });
}

/**
 * Acts at once and cannot be undone, so it always stands beside what it costs.
 * @param {View} view
 * @param {string} [place]
 */
export function disconnectRow({ link }, place) {
  const disconnect = () => attempt(() => send("disconnect"), place);
  return explained(t("disconnectHelp"), button(t("disconnect"), disconnect, { disabled: link === "disconnected" }));
}
