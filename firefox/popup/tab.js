// The tab that the popup was opened on, and the background's latest report on it.

import { api } from "../api.js";
import { redraw, report, send } from "../ui/page.js";

/** @import {TabReport, View} from "../core/types.js" */

/**
 * `visit` counts navigations, so that nothing drawn for one page carries over to the next.
 * @type {{id: number, visit: number, report: TabReport | null}}
 */
export const tab = { id: api.tabs.TAB_ID_NONE, visit: 0, report: null };

let latestRequest = 0;
/** @type {View | null} */
let lastView = null;

export async function findTab() {
  const [active] = await api.tabs.query({ active: true, currentWindow: true });
  tab.id = active.id ?? tab.id;
  api.tabs.onUpdated.addListener((id, { status }) => {
    if (id !== tab.id || !status) return;
    if (status === "loading") tab.visit++;
    inspect();
  });
  // A popup that outlived a switch of tabs would offer to share a page that is no longer in view.
  api.tabs.onActivated.addListener(({ windowId }) => windowId === active.windowId && window.close());
  await inspect();
}

/** @param {View} view */
export function shareOfTab({ shares }) {
  return shares.find((share) => share.tabId === tab.id);
}

/**
 * Only a fresh report says why a share has ended, and only with the link up can it find a sign-in.
 * @param {View} view
 */
export function noteView(view) {
  const ended = lastView && shareOfTab(lastView) && !shareOfTab(view);
  const linked = lastView && lastView.link !== "connected" && view.link === "connected";
  lastView = view;
  if (ended || linked) inspect();
}

async function inspect() {
  const request = ++latestRequest;
  try {
    const fresh = await send("inspectTab", { tabId: tab.id });
    if (request === latestRequest) tab.report = fresh;
  } catch (error) {
    if (request === latestRequest) report(error);
  }
  redraw();
}
