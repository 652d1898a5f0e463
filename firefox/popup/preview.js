// The text that a client would get from this page, with its size and what was left out.

import { button, h } from "../ui/dom.js";
import { attempt, redraw, send } from "../ui/page.js";
import { facts, hint, select } from "../ui/parts.js";
import { count, foreign, t } from "../ui/text.js";
import { tab } from "./tab.js";

/** @import {Preview} from "../core/types.js" */

/** @type {{visit: number, view: "main" | "full", page: Preview | null} | null} */
let opened = null;

/** A preview speaks only for the page that it was taken of. */
function current() {
  return opened?.visit === tab.visit ? opened : null;
}

export function previewButton() {
  const toggle = () => (current() ? attempt(() => (opened = null)) : load("main"));
  return button(t("preview"), toggle, { "aria-expanded": String(Boolean(current())) });
}

/** @param {"main" | "full"} view */
function load(view) {
  /** @type {NonNullable<typeof opened>} */
  const request = { visit: tab.visit, view, page: null };
  opened = request;
  redraw();
  return attempt(async () => {
    try {
      request.page = await send("preview", { tabId: tab.id, view });
    } finally {
      if (opened === request && !request.page) opened = null;
    }
    redraw();
    document.getElementById("preview")?.scrollIntoView({ block: "nearest" });
  });
}

export function previewPanel() {
  const preview = current();
  if (!preview) return null;
  const { view, page } = preview;
  const onchange = (/** @type {{target: {value: "main" | "full"}}} */ { target }) => load(target.value);
  return h(
    "div",
    { key: "preview", id: "preview", class: "stack" },
    h(
      "div",
      { class: "row spread" },
      select({ name: "view", value: view, "aria-label": t("previewView"), onchange }, [
        ["main", t("view_main")],
        ["full", t("view_full")],
      ]),
      h("span", { id: "preview-size", class: "hint", role: "status" }, page ? size(page) : t("loading")),
    ),
    page && [previewText(page), hint(view === "main" && `${t("previewMainOnly")} `, t("previewNever"))],
  );
}

/** @type {WeakMap<Preview, string>} */
const sizes = new WeakMap();

/**
 * Counts code points, as the companion does, and only once: the popup redraws every second.
 * @param {Preview} page
 */
function size(page) {
  if (!sizes.has(page)) sizes.set(page, count("characters", [...page.text].length));
  return sizes.get(page);
}

/** @param {Preview} page */
function previewText({ title, url, text, more, omitted }) {
  return [
    text
      ? h("pre", { id: "preview-text", tabindex: 0, role: "region", "aria-label": t("previewText") }, text)
      : hint(t("previewEmpty")),
    more && hint(t("previewMore")),
    facts(
      ["factTitle", title && h("bdi", { class: "whole" }, title)],
      ["factAddress", h("bdi", { class: "whole", dir: "ltr" }, url)],
      ["factLeftOut", omitted.length > 0 && h("ul", { id: "preview-omitted" }, omitted.map(omission))],
    ),
  ];
}

/** @param {Preview["omitted"][number]} part */
function omission({ kind, name }) {
  return h("li", {}, t(`omitted_${kind}`) || kind.replaceAll("_", " "), name && [": ", foreign(name)]);
}
