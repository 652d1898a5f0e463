// Wiring. Listeners are added before anything is awaited, so that their events can wake the background.

import { api } from "../api.js";
import { webOrigin } from "../core/origins.js";
import { DEFAULT_MINUTES } from "../core/term.js";
import { isOwnPage, obey } from "./commands.js";
import { restorePairing } from "./identity.js";
import { connect, deliverRevokes } from "./link.js";
import { endExpiredShares, endUnpermittedShares, shares, startIntendedShare, stopSharing, tabClosed } from "./shares.js";
import { changed, live, load, watchers } from "./state.js";
import { pause } from "./stops.js";
import { adoptStaleTabs, notify, redraw, redrawTab } from "./toolbar.js";
import { serveView } from "./view.js";

const TICK_MILLISECONDS = 5_000;

const ready = load().then(restorePairing);
/** @type {ReturnType<typeof setTimeout> | undefined} */
let nextExpiry;

api.runtime.onMessage.addListener((message, sender, respond) => {
  if (!isOwnPage(sender)) return false;
  void ready.then(() => obey(message)).then(respond);
  return true;
});
api.runtime.onConnect.addListener((port) => {
  if (port.name === "view" && isOwnPage(port.sender)) void serveView(port, ready);
  else port.disconnect();
});
api.runtime.onInstalled.addListener(async ({ reason }) => {
  await ready;
  if (reason === "install" && !live.pairing) await api.runtime.openOptionsPage();
});
api.runtime.onStartup.addListener(() => ready.then(connect));
api.alarms.onAlarm.addListener(() => ready.then(connect));

api.tabs.onRemoved.addListener(tabClosed);
api.tabs.onUpdated.addListener((tabId, change, tab) => {
  if (change.discarded) stopSharing(tabId);
  void shares.get(tabId)?.tabUpdated(change, tab);
  if (change.status) redrawTab(tabId);
});
api.permissions.onAdded.addListener(() => startIntendedShare().catch((error) => notShared(error.code)));
api.permissions.onRemoved.addListener(endUnpermittedShares);

api.commands.onCommand.addListener(async (command, tab) => {
  await ready;
  if (command === "pause") return pause();
  if (tab?.id === undefined) return;
  if (stopSharing(tab.id)) return;
  const args = { tabId: tab.id, origin: webOrigin(tab.url), minutes: DEFAULT_MINUTES, audience: null };
  const { error } = await obey({ command: "sharePage", args });
  if (error) notShared(error);
});

/** Says why a share did not start, when no popup is open to say it. */
function notShared(code = "unexpected") {
  notify("not-shared", "notificationNotSharedTitle", api.i18n.getMessage(`error_${code}`));
}

watchers.add(redraw);
watchers.add(() => {
  clearTimeout(nextExpiry);
  const soonest = Math.min(...[...shares.values()].map((share) => share.term.left()));
  if (shares.size) nextExpiry = setTimeout(tick, soonest + 1);
});

function tick() {
  if (!live.pairing) return;
  // Only an extension API call keeps the background, and so the link and the grants, from being suspended.
  void api.runtime.getPlatformInfo();
  endExpiredShares();
  void deliverRevokes();
  changed();
}

setInterval(tick, TICK_MILLISECONDS);
void api.alarms.create("wake", { periodInMinutes: 1 });
void ready.then(() => Promise.all([connect(), adoptStaleTabs()]));
