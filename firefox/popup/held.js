// Calls that wait for "Allow once" or "Deny once".

import { button, h } from "../ui/dom.js";
import { APPROVES } from "../ui/guard.js";
import { attempt, send } from "../ui/page.js";
import { facts, row } from "../ui/parts.js";
import { count, foreign, host, sentence, t, timeLeft } from "../ui/text.js";

/** @import {HeldCall, View} from "../core/types.js" */

const PAGES_IN_VIEW = 3;
const SCROLLER = { class: "covered", tabindex: 0 };

/** @param {View} view */
export function heldCalls(view) {
  return view.held.map((call) => heldCall(call, view));
}

/**
 * @param {HeldCall} call
 * @param {View} view
 */
function heldCall({ id, connection, tool, handles, query, view, expires_at }, { connections, shares }) {
  const caller = connections.find((each) => each.id === connection);
  if (!caller) return null;
  const pages = shares
    .filter(({ handle }) => handles.includes(handle))
    .map(({ title, origin }) =>
      h("li", {}, foreign(title || t("untitled")), h("div", { class: "hint" }, host(origin))),
    );
  const scrolls = pages.length > PAGES_IN_VIEW;
  const answer = (/** @type {boolean} */ allow) => () => attempt(() => send("answerCall", { id, allow }));
  const question = `held-${id}`;
  return h(
    "div",
    { key: question, class: "card asking", role: "group", "aria-labelledby": question, "data-held": id },
    h("h2", { id: question }, sentence(`ask_${tool}`, host(caller.callback))),
    facts(
      ["factName", foreign(caller.name)],
      ["factTool", [h("code", {}, tool), view && ` · ${t(`view_${view}`) || view}`]],
      ["factQuery", query && h("bdi", { class: "whole" }, query)],
      [
        "factPages",
        pages.length > 0 && [scrolls && count("pages", pages.length), h("ul", scrolls ? SCROLLER : {}, pages)],
      ],
    ),
    row(
      h("span", { class: "time-left hint grow", role: "timer" }, timeLeft(expires_at)),
      button(t("denyOnce"), answer(false), { "aria-describedby": question }),
      button(t("allowOnce"), answer(true), { "aria-describedby": question, ...APPROVES }),
    ),
  );
}
