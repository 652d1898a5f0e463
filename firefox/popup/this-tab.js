// The popup's one subject: this tab, whether it is shared, can be, or cannot be.

import { api } from "../api.js";
import { button, h } from "../ui/dom.js";
import { attempt } from "../ui/page.js";
import { hint, notice } from "../ui/parts.js";
import { foreign, host, sentence, t } from "../ui/text.js";
import { shareForms } from "./share-forms.js";
import { currentShare } from "./shares.js";
import { shareOfTab, tab } from "./tab.js";

/** @import {TabReport, View} from "../core/types.js" */
/** @import {Content} from "../ui/dom.js" */

/** @param {View} view */
export function thisTab(view) {
  if (view.paused || view.link === "disconnected") return null;
  const share = shareOfTab(view);
  const { report } = tab;
  if (share)
    return section(subject(share.origin, share.title), currentShare(share, view), report?.frames.map(frameOffer));
  if (!report) return section(hint(t("inspecting")));
  const ended = report.endedByNavigation && notice("info", t("endedByNavigation"));
  // The click that opened the popup gave access to one page only.
  if (!report.origin && tab.visit > 0) return section(h("h2", {}, t("movedTitle")), ended, h("p", {}, t("moved")));
  if (report.obstacle || !report.origin) {
    const advice = h("p", { "data-obstacle": report.obstacle }, t(`obstacle_${report.obstacle ?? "unreadable"}`));
    return section(h("h2", {}, t("cannotShareTitle")), [ended, advice]);
  }
  return section(
    subject(report.origin, report.title),
    [ended, shareForms(report.origin, view)],
    report.frames.map(frameOffer),
  );
}

/** @param {Content[]} content */
function section(...content) {
  return h("section", { key: "tab", id: "tab", tabindex: -1, "aria-label": t("thisTab") }, content);
}

/**
 * @param {string} origin
 * @param {string} title
 */
function subject(origin, title) {
  return h("div", { class: "subject" }, h("h2", {}, host(origin)), h("p", {}, foreign(title || t("untitled"))));
}

/** @param {TabReport["frames"][number]} frame */
function frameOffer(frame) {
  const open = () => api.tabs.create({ url: frame.url, openerTabId: tab.id });
  return notice(
    "info",
    sentence("otherSiteFrame", host(frame.host)),
    button(t("openFrame"), () => attempt(open)),
  );
}
