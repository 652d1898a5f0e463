// Small pieces that several parts of both pages are built from.

import { h } from "./dom.js";
import { dateAndTime, shortOrigin, t } from "./text.js";

/** @import {Connection} from "../core/types.js" */
/** @import {Content, Props} from "./dom.js" */

/**
 * @param {"info" | "warning" | "success"} tone
 * @param {Content} text
 * @param {Content[]} actions
 */
export function notice(tone, text, ...actions) {
  return h("div", { class: `notice ${tone}` }, h("p", {}, text), actions);
}

/** @param {Content[]} text */
export function hint(...text) {
  return h("p", { class: "hint" }, text);
}

/** @param {Content[]} children */
export function row(...children) {
  return h("div", { class: "row" }, children);
}

/**
 * @param {string} help
 * @param {Content} control
 */
export function explained(help, control) {
  return h("div", { class: "row spread" }, hint(help), control);
}

/** @param {[string, Content][]} entries Message keys with their values. Empty values are left out. */
export function facts(...entries) {
  return h(
    "dl",
    { class: "facts" },
    entries.map(([key, value]) => value && [h("dt", {}, t(key)), h("dd", {}, value)]),
  );
}

/**
 * @param {Props} props
 * @param {[string, string][]} options Values with their labels.
 */
export function select(props, options) {
  return h(
    "select",
    props,
    options.map(([value, label]) => h("option", { key: value, value }, label)),
  );
}

/**
 * @param {string} label
 * @param {Props} props
 */
export function checkbox(label, props) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...props }), label);
}

/**
 * One line that tells a connection from the others: two accounts of one client differ only by date.
 * @param {Connection} connection
 * @param {Connection[]} all
 */
export function connectionLabel({ id, callback, name, approved_at }, all) {
  const twin = all.some((other) => other.id !== id && other.callback === callback && other.name === name);
  const where = twin ? `${shortOrigin(callback)}, ${dateAndTime(approved_at)}` : shortOrigin(callback);
  return t("connectionLabel", where, name);
}
