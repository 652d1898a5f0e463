// Starting a share: of this page, or of this site in this tab.

import { api } from "../api.js";
import { hostPattern, parseOrigin } from "../core/origins.js";
import { button, form, h } from "../ui/dom.js";
import { GIVES_ACCESS } from "../ui/guard.js";
import { Refusal, attempt, send } from "../ui/page.js";
import { connectionLabel, hint, notice, row, select } from "../ui/parts.js";
import { foreign, host, sentence, t } from "../ui/text.js";
import { fold } from "./fold.js";
import { minutesField, readMinutes } from "./minutes.js";
import { previewButton, previewPanel } from "./preview.js";
import { tab } from "./tab.js";

/** @import {ShareChoice, View} from "../core/types.js" */

const EVERYONE = "";

let audience = EVERYONE;
let prompting = false;

/**
 * @param {string} origin
 * @param {View} view
 */
export function shareForms(origin, view) {
  return [
    form(
      () => attempt(() => send("sharePage", readChoice(origin, view))),
      { key: "page", id: "share-page", class: "stack" },
      h("div", { class: "terms" }, h("label", { class: "field" }, t("minutes"), minutesField()), audienceField(view)),
      row(
        button(t("sharePage"), "submit", { key: `share ${tab.visit}`, class: "primary grow", ...GIVES_ACCESS }),
        previewButton(),
      ),
      hint(t("cannotTakeBack")),
      view.connections.length === 0 && notice("info", t("nobodyToShareWith")),
    ),
    previewPanel(),
    fold(
      t("keepSharing"),
      { key: "site", id: "share-site", open: tab.report?.endedByNavigation },
      form(
        (fields) => attempt(() => shareSite(readChoice(origin, view), String(fields.get("origins")))),
        { class: "stack" },
        notice("warning", sentence("siteWarning", host(origin))),
        h(
          "label",
          { class: "field" },
          t("moreOrigins"),
          h("input", {
            name: "origins",
            type: "text",
            dir: "ltr",
            spellcheck: "false",
            placeholder: t("moreOriginsExample"),
          }),
        ),
        row(button(t("shareSite"), "submit", { key: origin, class: "grow", ...GIVES_ACCESS })),
        prompting && hint(t("answerPrompt")),
      ),
    ),
  ];
}

/** @param {View} view */
function audienceField({ connections }) {
  /** @type {[string, string][]} */
  const options = connections.map((connection) => [connection.id, connectionLabel(connection, connections)]);
  options.unshift([EVERYONE, t("allConnections", String(connections.length))]);
  // Were its option to go with a revoked connection, the choice would fall back to everyone unnoticed.
  if (!options.some(([id]) => id === audience)) options.push([audience, t("revokedConnection")]);
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => (audience = target.value);
  return h(
    "label",
    { class: "field" },
    t("audience"),
    select({ name: "audience", value: audience, onchange }, options),
  );
}

/**
 * @param {string} origin
 * @param {View} view
 * @returns {ShareChoice}
 */
function readChoice(origin, { connections }) {
  if (audience !== EVERYONE && !connections.some(({ id }) => id === audience)) throw new Refusal("audience_revoked");
  const fields = new FormData(/** @type {HTMLFormElement} */ (document.getElementById("share-page")));
  return { tabId: tab.id, origin, minutes: readMinutes(fields), audience: audience === EVERYONE ? null : audience };
}

/**
 * Nothing is awaited before the request, which the browser accepts only within the click. Its prompt
 * can close the popup, so the background is told first and finishes the share by itself.
 * @param {ShareChoice} choice
 * @param {string} typed
 */
async function shareSite(choice, typed) {
  const more = typed
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(readOrigin);
  const origins = [...new Set([choice.origin, ...more])];
  const sharing = send("shareSite", { ...choice, origins });
  const permitting = api.permissions.request({ origins: origins.map(hostPattern) }).then((permitted) => {
    if (!permitted) throw new Refusal("not_permitted");
  });
  prompting = true;
  await Promise.all([sharing, permitting]).finally(() => (prompting = false));
}

/** @param {string} text */
function readOrigin(text) {
  const origin = parseOrigin(text);
  if (!origin) throw new Refusal("not_an_origin", foreign(text));
  return origin;
}
