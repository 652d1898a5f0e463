// Which client called which tool on which page, when, and with what result.

import { h } from "./dom.js";
import { Refusal, redraw, report, send } from "./page.js";
import { hint } from "./parts.js";
import { count, foreign, moment, sentence, t } from "./text.js";

/** @import {ActivityEntry, View} from "../core/types.js" */

/** @type {ActivityEntry[] | null} */
let entries = null;
let latestRequest = 0;

export function activityCount() {
  return entries?.length ?? 0;
}

/** Call on each change of the view too: titles and search words must leave with their share. */
export async function loadActivity() {
  const request = ++latestRequest;
  const loaded = await send("activity").catch((error) => {
    if (!(error instanceof Refusal)) report(error);
    return null;
  });
  if (request !== latestRequest) return;
  entries = loaded;
  redraw();
}

/**
 * @param {View} view
 * @param {number} most
 */
export function activityList({ link }, most) {
  if (link !== "connected") return hint(t("activityOffline"));
  if (!entries) return hint(t("loading"));
  if (entries.length === 0) return hint(t("noActivity"));
  return h("ol", { id: "activity", class: "list" }, entries.slice(0, most).map(activityItem));
}

/** @param {ActivityEntry} entry */
function activityItem({ at, client, tool, outcome, characters, pages, titles, query }) {
  const ended = pages - titles.length;
  const result = outcome === "ok" ? count("characters", characters) : t(`outcome_${outcome}`) || outcome;
  return h(
    "li",
    { "data-outcome": outcome },
    h("div", { class: "row spread" }, h("strong", {}, t(`tool_${tool}`)), h("span", { class: "result" }, result)),
    h("div", { class: "row spread hint" }, foreign(client), moment(at)),
    titles.map((title) => h("p", {}, foreign(title || t("untitled")))),
    ended > 0 && hint(count("pagesNoLongerShared", ended)),
    query && h("p", {}, sentence("searchedFor", foreign(query))),
  );
}
