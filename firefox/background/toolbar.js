// The toolbar button's icon, badge and title, and the notification of a held call.

import { api } from "../api.js";
import { shares } from "./shares.js";
import { connections, linkStatus, live, saved } from "./state.js";

/** @import { Share } from "./share.js" */

const WARN_MILLISECONDS = 2 * 60_000;
const COLOURS = { calm: "#0060df", here: "#017a40", urgent: "#b5390b", stopped: "#5b5b66" };

/** @typedef {{icon: string, title: string, text: string, color: string}} Look */

/** @type {Map<number | undefined, string>} What each tab, or every other one, was last given. */
const drawn = new Map();
/** @type {Set<string>} */
const announced = new Set();

/** @param {Share} share */
const isExpiring = (share) => share.term.left() <= WARN_MILLISECONDS;

/**
 * @param {Share} [share] The share of the tab that is being drawn.
 * @returns {Look}
 */
function look(share) {
  const waiting = live.overview?.held.length;
  if (waiting) return { icon: "waiting", title: "waiting", text: `${waiting}?`, color: COLOURS.urgent };
  if (saved.paused) return { icon: "paused", title: "paused", text: "", color: COLOURS.stopped };
  const icon = linkStatus() !== "connected" ? "offline" : shares.size ? "sharing" : "idle";
  const text = share ? `${Math.ceil(share.term.left() / 60_000)}m` : String(shares.size || "");
  if ((share ? [share] : [...shares.values()]).some(isExpiring)) {
    return { icon, title: "expiring", text: `${text}!`, color: COLOURS.urgent };
  }
  return { icon, title: icon, text, color: share ? COLOURS.here : COLOURS.calm };
}

/**
 * @param {number | undefined} tabId
 * @param {Look} wanted
 */
function draw(tabId, wanted) {
  if (drawn.get(tabId) === JSON.stringify(wanted)) return;
  drawn.set(tabId, JSON.stringify(wanted));
  const path = Object.fromEntries([16, 32, 64].map((size) => [size, `/icons/${wanted.icon}-${size}.png`]));
  Promise.all([
    api.action.setBadgeText({ tabId, text: wanted.text }),
    api.action.setBadgeBackgroundColor({ tabId, color: wanted.color }),
    api.action.setTitle({ tabId, title: api.i18n.getMessage(`actionTitle_${wanted.title}`) }),
    tabId === undefined && api.action.setIcon({ path }),
  ]).catch(() => drawn.delete(tabId)); // The tab has closed.
}

export function redraw() {
  // Chromium cannot hand a tab back to the common look, so a tab that once had its own is kept current.
  for (const tabId of new Set([undefined, ...drawn.keys(), ...shares.keys()])) {
    draw(tabId, look(tabId === undefined ? undefined : shares.get(tabId)));
  }
  announceHeldCalls();
}

/**
 * Browsers reset a tab's look when it navigates.
 * @param {number} tabId
 */
export function redrawTab(tabId) {
  if (!drawn.has(tabId)) return;
  drawn.set(tabId, "");
  redraw();
}

/** After a restart of the background, tabs may still wear the looks of grants that have ended. */
export async function adoptStaleTabs() {
  for (const { id: tabId } of await api.tabs.query({})) {
    if (await api.action.getBadgeText({ tabId }).catch(() => "")) drawn.set(tabId, "");
  }
  redraw();
}

/**
 * @param {string} id
 * @param {string} titleKey
 * @param {string} message
 */
export function notify(id, titleKey, message) {
  const iconUrl = api.runtime.getURL("icons/app-96.png");
  void api.notifications.create(id, { type: "basic", iconUrl, title: api.i18n.getMessage(titleKey), message });
}

/** The system keeps notifications, so one names neither a page nor a query. */
function announceHeldCalls() {
  const held = live.overview?.held ?? [];
  for (const id of announced) {
    if (held.some((call) => call.id === id)) continue;
    announced.delete(id);
    void api.notifications.clear(id);
  }
  for (const { id, connection, tool } of held.filter((call) => !announced.has(call.id))) {
    announced.add(id);
    const callback = connections().find((each) => each.id === connection)?.callback ?? "";
    const host = URL.parse(callback)?.host || callback;
    notify(id, "notificationHeldTitle", api.i18n.getMessage("notificationHeldBody", [host, tool]));
  }
}
