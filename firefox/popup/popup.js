// The popup, top to bottom: what waits for an answer, this tab, other shares, then the rest, folded.

import { api } from "../api.js";
import { activityCount, activityList, loadActivity } from "../ui/activity.js";
import { connectionList } from "../ui/connections.js";
import { connectorUrls } from "../ui/connector.js";
import { button, h } from "../ui/dom.js";
import { disconnectRow, masthead, pauseButton, stateNotices } from "../ui/link.js";
import { followView, problemAt, redraw, show } from "../ui/page.js";
import { hint, row } from "../ui/parts.js";
import { t } from "../ui/text.js";
import { fold } from "./fold.js";
import { heldCalls } from "./held.js";
import { otherShares } from "./shares.js";
import { codeForm, signInCard, signInOutcome } from "./sign-in.js";
import { findTab, noteView } from "./tab.js";
import { thisTab } from "./this-tab.js";

/** @import {View} from "../core/types.js" */

const RECENT_CALLS = 5;
/** A busy page may delay its report, but not the stops. */
const REPORT_PATIENCE_MS = 300;

let activityOpen = false;

followView((view) => {
  noteView(view);
  if (activityOpen) loadActivity();
});
await Promise.race([findTab(), new Promise((resolve) => setTimeout(resolve, REPORT_PATIENCE_MS))]);
show((view) => [masthead(view), view.link === "unpaired" ? welcome(view) : paired(view)]);
setInterval(redraw, 1000);

async function openOptions() {
  await api.runtime.openOptionsPage();
  window.close();
}

/** @param {View} view */
function welcome(view) {
  return h(
    "main",
    { key: "welcome" },
    h(
      "section",
      {},
      stateNotices(view),
      h("h2", {}, t("welcomeTitle")),
      h("p", {}, t("stateUnpaired")),
      row(button(t("setUp"), openOptions, { class: "primary grow" })),
      problemAt(),
    ),
  );
}

/** @param {View} view */
function paired(view) {
  return [
    h(
      "main",
      { tabindex: -1 },
      heldCalls(view),
      h("div", { class: "notices", "aria-live": "polite" }, stateNotices(view), signInOutcome()),
      signInCard(view) ?? thisTab(view),
      otherShares(view),
      fold(
        t("connectionsCount", String(view.connections.length)),
        { id: "connections" },
        connectionList(view),
        h("hr"),
        disconnectRow(view),
      ),
      fold(t("connectClient"), { id: "connect" }, connectorUrls(view), codeForm()),
      fold(
        t("activity"),
        { id: "recent", ontoggle: toggleActivity },
        activityList(view, RECENT_CALLS),
        activityCount() > RECENT_CALLS && hint(t("moreActivity")),
      ),
    ),
    h(
      "footer",
      { tabindex: -1 },
      problemAt(),
      row(pauseButton(view), button(t("settings"), openOptions, { class: "quiet last" })),
    ),
  ];
}

/** @param {ToggleEvent} event */
function toggleActivity({ newState }) {
  activityOpen = newState === "open";
  if (activityOpen) loadActivity();
}
