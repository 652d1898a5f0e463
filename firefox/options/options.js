// The options page: the first steps until they are done, then everything that outlasts a share.

import { activityCount, activityList, loadActivity } from "../ui/activity.js";
import { connectionList } from "../ui/connections.js";
import { connectorUrls } from "../ui/connector.js";
import { button, h } from "../ui/dom.js";
import { disconnectRow, masthead, pauseButton, stateNotices } from "../ui/link.js";
import { attempt, followView, problemAt, redraw, send, show } from "../ui/page.js";
import { explained, hint, row } from "../ui/parts.js";
import { t } from "../ui/text.js";
import { pairedBrowser } from "./pairing.js";
import { followPermissions, permissionList } from "./permissions.js";
import { loadShortcuts, shortcutList } from "./shortcuts.js";
import { currentStep, firstSteps } from "./steps.js";

/** @import {View} from "../core/types.js" */
/** @import {Content} from "../ui/dom.js" */

const CALLS_AT_A_TIME = 20;

let callsShown = CALLS_AT_A_TIME;
let connected = false;

followView((view) => {
  connected = view.link === "connected";
  if (connected) loadActivity();
});
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  loadShortcuts();
  if (connected) loadActivity();
});
await Promise.all([followPermissions(), loadShortcuts()]);
show((view) => [
  masthead(view),
  h(
    "main",
    { tabindex: -1 },
    h("div", { class: "notices", "aria-live": "polite" }, stateNotices(view), problemAt()),
    firstSteps(view),
    view.pairing && [
      section("connections", connectionList(view, "connections")),
      currentStep(view) !== "connect" && section("connectClient", connectorUrls(view, "connectClient")),
      section("activity", activity(view)),
      section("stopping", explained(t("pauseHelp"), pauseButton(view, "stopping")), disconnectRow(view, "stopping")),
      section("thisBrowser", pairedBrowser(view.pairing)),
    ],
    section("sitePermissions", permissionList()),
    section("shortcuts", shortcutList()),
  ),
]);

/**
 * @param {string} name The key of its heading, and the place of its problems.
 * @param {Content[]} content
 */
function section(name, ...content) {
  return h(
    "section",
    { key: name, "data-section": name, class: "panel", tabindex: -1 },
    h("h2", {}, t(name)),
    content,
    problemAt(name),
  );
}

/** @param {View} view */
function activity(view) {
  const clear = () => attempt(() => send("clearActivity").then(loadActivity), "activity");
  const showMore = () => {
    callsShown += CALLS_AT_A_TIME;
    redraw();
  };
  return [
    hint(t("activityHelp")),
    activityList(view, callsShown),
    view.link === "connected" &&
      row(
        activityCount() > callsShown && button(t("showMore"), showMore),
        button(t("refresh"), loadActivity),
        activityCount() > 0 && button(t("clearActivity"), clear),
      ),
  ];
}
