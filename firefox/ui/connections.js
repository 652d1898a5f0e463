// The approved clients: a selector for each tool, and Revoke.

import { button, h } from "./dom.js";
import { attempt, redraw, send } from "./page.js";
import { hint, select } from "./parts.js";
import { dateAndTime, foreign, host, sentence, t } from "./text.js";

/** @import {Connection, Policy, Tool, View} from "../core/types.js" */

/** @type {Tool[]} */
const TOOLS = ["list_tabs", "read_page", "find_in_page", "bridge_status"];
/** @type {Policy[]} */
const POLICIES = ["allow", "ask", "block"];

/**
 * Choices that the companion has yet to confirm. One that it refuses falls back to what holds.
 * @type {Map<string, Policy>}
 */
const unconfirmed = new Map();

/**
 * @param {View} view
 * @param {string} [place]
 */
export function connectionList({ connections }, place) {
  if (connections.length === 0) return hint(t("noConnections"));
  return [
    h(
      "ul",
      { class: "list" },
      connections.map((each) => connectionItem(each, place)),
    ),
    hint(t("policiesHelp")),
  ];
}

/**
 * @param {Connection} connection
 * @param {string} [place]
 */
function connectionItem(connection, place) {
  const { id, callback, name, approved_at } = connection;
  const label = `connection-${id}`;
  return h(
    "li",
    { key: id, "data-connection": id },
    h(
      "div",
      { class: "row spread" },
      h(
        "div",
        { id: label },
        h("strong", {}, host(callback)),
        hint(sentence("callsItself", foreign(name))),
        hint(t("approvedAt", dateAndTime(approved_at))),
      ),
      button(t("revoke"), () => attempt(() => send("revoke", { connection: id }), place), {
        "aria-describedby": label,
      }),
    ),
    h(
      "div",
      { class: "policies", role: "group", "aria-labelledby": label },
      TOOLS.map((tool) => selector(connection, tool, place)),
    ),
  );
}

/**
 * @param {Connection} connection
 * @param {Tool} tool
 * @param {string} [place]
 */
function selector({ id, policies }, tool, place) {
  const choice = `${id} ${tool}`;
  /** @param {{target: {value: Policy}}} event */
  const onchange = ({ target: { value: policy } }) => {
    unconfirmed.set(choice, policy);
    redraw();
    const settle = () => unconfirmed.get(choice) === policy && unconfirmed.delete(choice);
    return attempt(() => send("setPolicy", { connection: id, tool, policy }).finally(settle), place);
  };
  return h(
    "label",
    { class: "field" },
    t(`tool_${tool}`),
    select(
      { name: tool, value: unconfirmed.get(choice) ?? policies[tool], onchange },
      POLICIES.map((policy) => [policy, t(`policy_${policy}`)]),
    ),
  );
}
