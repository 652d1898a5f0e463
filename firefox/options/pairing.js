// Pairing this browser with the companion, replacing its key, and forgetting it.

import { button, form, h } from "../ui/dom.js";
import { Refusal, attempt, problemAt, redraw, send } from "../ui/page.js";
import { checkbox, explained, hint, notice, row } from "../ui/parts.js";
import { t } from "../ui/text.js";

/** @import {View} from "../core/types.js" */

const DISCLOSURES = ["disclosureCompanion", "disclosureClients", "disclosureNever", "disclosureStored"];

let revealed = false;
let busy = false;
let rotated = false;

export function pairingForm() {
  const reveal = () => {
    revealed = !revealed;
    redraw();
  };
  return form(
    (fields) => attempt(() => pair(fields), "pairing"),
    { id: "pairing", class: "stack" },
    h(
      "div",
      { class: "field" },
      h("label", { for: "token" }, t("pairingToken")),
      row(
        h("input", {
          id: "token",
          name: "token",
          type: revealed ? "text" : "password",
          class: "grow",
          spellcheck: "false",
        }),
        button(t(revealed ? "hideToken" : "showToken"), reveal, { key: "reveal" }),
      ),
    ),
    h(
      "div",
      { class: "card", role: "group", "aria-labelledby": "disclosure" },
      h("h4", { id: "disclosure" }, t("disclosureTitle")),
      h(
        "ul",
        { class: "bullets" },
        DISCLOSURES.map((key) => h("li", {}, t(key))),
      ),
      checkbox(t("understand"), { name: "understood", required: true }),
    ),
    h(
      "div",
      {},
      checkbox(t("trust"), { name: "trusted", checked: true, "aria-describedby": "trust-help" }),
      h("p", { id: "trust-help", class: "hint under-check" }, t("trustHelp")),
    ),
    row(button(t("pair"), "submit", { class: "primary", "aria-disabled": busy && "true" }), busy && hint(t("pairing"))),
    problemAt("pairing"),
  );
}

/** @param {FormData} fields */
async function pair(fields) {
  const token = String(fields.get("token")).trim();
  if (!token) throw new Refusal("no_token");
  if (!fields.has("understood")) throw new Refusal("not_understood");
  busy = true;
  redraw();
  try {
    await send("pair", { token, trusted: fields.has("trusted") });
    revealed = rotated = false;
  } finally {
    busy = false;
  }
}

/** @param {NonNullable<View["pairing"]>} pairing */
export function pairedBrowser({ port, trusted, keyNotStored }) {
  const rotate = async () => {
    rotated = false;
    await send("rotateKey");
    rotated = true;
  };
  return [
    keyNotStored
      ? notice("warning", t("pairedKeyNotStored"))
      : h("p", {}, t(trusted ? "pairedTrusted" : "pairedOnce", String(port))),
    explained(
      t("rotateKeyHelp"),
      button(t("rotateKey"), () => attempt(rotate, "thisBrowser")),
    ),
    h("div", { class: "notices", role: "status" }, rotated && notice("success", t("rotated"))),
    explained(
      t("forgetHelp"),
      button(t("forget"), () => attempt(() => send("forget"), "thisBrowser")),
    ),
  ];
}
