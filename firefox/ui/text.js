// Sentences from `_locales`, and the ways that times, addresses and other people's text are shown.

import { api } from "../api.js";
import { h } from "./dom.js";

/** @import {Content} from "./dom.js" */

const SLOT = "\uE000";
const plurals = new Intl.PluralRules(t("language"));
const numbers = new Intl.NumberFormat(api.i18n.getUILanguage());
const clock = new Intl.DateTimeFormat(api.i18n.getUILanguage(), { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat(api.i18n.getUILanguage(), { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {string} key
 * @param {string[]} values
 */
export function t(key, ...values) {
  return api.i18n.getMessage(key, values);
}

/**
 * A message with elements in its slots. What the message itself puts in backticks is set as code.
 * @param {string} key
 * @param {Content[]} values
 * @returns {Content[]}
 */
export function sentence(key, ...values) {
  return t(key, ...values.map((_, index) => SLOT + index))
    .split(/(\uE000\d|`[^`]+`)/)
    .map((part) => {
      if (part.startsWith(SLOT)) return values[Number(part[1])];
      return part.startsWith("`") ? h("code", {}, part.slice(1, -1)) : part;
    });
}

/**
 * @param {string} key Has a message for each plural form: `key_one`, `key_other`.
 * @param {number} amount
 */
export function count(key, amount) {
  return t(`${key}_${plurals.select(amount)}`, numbers.format(amount));
}

/**
 * Text that a page or a client chose. It gets a box of its own, which neither its length, its
 * direction marks nor stacked accents can leave.
 * @param {string} text
 */
export function foreign(text) {
  return h("bdi", { class: "foreign", title: text }, text);
}

/**
 * Any other scheme than https stays in view.
 * @param {string} origin
 */
export function shortOrigin(origin) {
  return origin.replace(/^https:\/\//, "");
}

/**
 * Wraps and is never cut, because the end of a host name says whose it is.
 * @param {string} origin
 */
export function host(origin) {
  return h("bdi", { class: "host", dir: "ltr" }, shortOrigin(origin));
}

/** @param {number} deadline Seconds since the epoch. */
export function secondsUntil(deadline) {
  return Math.max(0, Math.ceil(deadline - Date.now() / 1000));
}

/** @param {number} deadline Seconds since the epoch. */
export function timeLeft(deadline) {
  const seconds = secondsUntil(deadline);
  return seconds < 60 ? count("secondsLeft", seconds) : count("minutesLeft", Math.round(seconds / 60));
}

/** @param {number} at Seconds since the epoch. */
export function moment(at) {
  const date = new Date(at * 1000);
  const today = date.toDateString() === new Date().toDateString();
  return h("time", { datetime: date.toISOString() }, (today ? clock : calendar).format(date));
}

/** @param {number} at Seconds since the epoch. */
export function dateAndTime(at) {
  return calendar.format(at * 1000);
}
