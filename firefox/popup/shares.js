// Running shares: their scope, the time left, and the stop beside each.

import { api } from "../api.js";
import { button, form, h } from "../ui/dom.js";
import { GIVES_ACCESS } from "../ui/guard.js";
import { attempt, send } from "../ui/page.js";
import { connectionLabel, facts, hint, row } from "../ui/parts.js";
import { foreign, host, secondsUntil, sentence, t, timeLeft } from "../ui/text.js";
import { minutesField, readMinutes } from "./minutes.js";
import { previewButton, previewPanel } from "./preview.js";
import { tab } from "./tab.js";

/** @import {View} from "../core/types.js" */
/** @import {Props} from "../ui/dom.js" */
/** @typedef {View["shares"][number]} Share */

const ENDING_SOON_SECONDS = 120;

/**
 * @param {Share} share
 * @param {View} view
 */
export function currentShare(share, { connections }) {
  const { handle, kind, origins, audience } = share;
  const readers = connections
    .filter(({ id }) => audience.includes(id))
    .map((connection) => h("div", {}, foreign(connectionLabel(connection, connections))));
  return [
    h(
      "div",
      { key: handle, class: "card sharing", "data-share": handle },
      h("div", { class: "row spread" }, h("strong", { role: "status" }, t(`sharing_${kind}`)), remaining(share)),
      facts(
        ["factWith", readers.length > 0 ? readers : t("nobodyYet")],
        ["factSites", kind === "site" && origins.map((origin) => h("div", {}, host(origin)))],
        ["factEnds", t(`ends_${kind}`)],
      ),
      row(stopButton(share, { class: "primary grow" }), previewButton()),
      form(
        (fields) => attempt(() => send("extend", { handle, minutes: readMinutes(fields) })),
        { class: "row" },
        h("label", { class: "row grow" }, sentence("extendBy", minutesField())),
        button(t("extend"), "submit", { title: t("extendHelp"), ...GIVES_ACCESS }),
      ),
    ),
    previewPanel(),
  ];
}

/** @param {View} view */
export function otherShares({ shares }) {
  const others = shares.filter(({ tabId }) => tabId !== tab.id);
  if (others.length === 0) return null;
  return h(
    "section",
    { key: "others", id: "other-shares", tabindex: -1 },
    h("h2", { class: "minor" }, t("otherShares", String(others.length))),
    h("ul", { class: "list" }, others.map(otherShare)),
  );
}

/** @param {Share} share */
function otherShare(share) {
  const label = `share-${share.handle}`;
  const onclick = () => attempt(() => showTab(share.tabId));
  return h(
    "li",
    { key: share.handle, class: "row spread", "data-share": share.handle },
    h(
      "div",
      {},
      h("button", { id: label, type: "button", class: "link", onclick }, foreign(share.title || t("untitled"))),
      hint(share.kind === "site" ? sentence("wholeSite", host(share.origin)) : host(share.origin)),
      hint(remaining(share)),
    ),
    stopButton(share, { "aria-describedby": label }),
  );
}

/**
 * @param {Share} share
 * @param {Props} props
 */
function stopButton({ handle }, props) {
  return button(t("stopSharing"), () => attempt(() => send("stopSharing", { handle })), props);
}

/** @param {Share} share */
function remaining({ expires_at }) {
  const soon = secondsUntil(expires_at) <= ENDING_SOON_SECONDS;
  return h("span", { class: soon ? "time-left soon" : "time-left", role: "timer" }, timeLeft(expires_at));
}

/** @param {number} tabId */
async function showTab(tabId) {
  const { windowId = api.windows.WINDOW_ID_CURRENT } = await api.tabs.get(tabId);
  await Promise.all([api.tabs.update(tabId, { active: true }), api.windows.update(windowId, { focused: true })]);
  window.close();
}
