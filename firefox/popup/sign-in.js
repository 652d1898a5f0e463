// Approving a client: on the tab where its sign-in waits, or by the code that the waiting page shows.

import { button, form, h } from "../ui/dom.js";
import { APPROVES } from "../ui/guard.js";
import { attempt, send } from "../ui/page.js";
import { checkbox, facts, hint, notice, row, select } from "../ui/parts.js";
import { count, foreign, host, sentence, t } from "../ui/text.js";
import { tab } from "./tab.js";

/** @import {SignIn, View} from "../core/types.js" */

/** @type {SignIn | null} */
let lookedUp = null;
/** @type {{signIn: SignIn, approved: boolean, onThisTab: boolean} | null} */
let answered = null;

/**
 * Takes the place of this tab's section. After an answer on the waiting tab there is nothing to show in it.
 * @param {View} view
 */
export function signInCard({ shares }) {
  if (!lookedUp && answered?.onThisTab) return false;
  const signIn = lookedUp ?? tab.report?.signIn;
  if (!signIn) return null;
  // A form with no submit button, so that Enter in it approves nothing.
  return h(
    "form",
    {
      key: signIn.id,
      id: "sign-in",
      class: "card asking",
      "aria-labelledby": "sign-in-question",
      onsubmit: () => false,
    },
    h("h2", { id: "sign-in-question", tabindex: -1 }, sentence("signInQuestion", host(signIn.callback))),
    facts(
      ["factCallback", h("bdi", { class: "host", dir: "ltr" }, signIn.callback)],
      ["factName", foreign(signIn.name)],
      ["factCode", h("code", {}, signIn.code)],
    ),
    callbackNotice(signIn),
    lookedUp ? notice("warning", t("typedCodeWarning")) : hint(t("ownSignInOnly")),
    h(
      "label",
      { class: "row spread" },
      t("startPolicy"),
      select({ name: "start_policy" }, [
        ["allow", t("policy_allow")],
        ["ask", t("policy_ask")],
      ]),
    ),
    shares.length > 0 && checkbox(count("includeShared", shares.length), { name: "include_shared" }),
    row(
      button(t("deny"), () => answer(signIn, false), { class: "grow" }),
      button(t("approve"), () => answer(signIn, true), { class: "grow", ...APPROVES }),
    ),
  );
}

/** @param {SignIn} signIn */
function callbackNotice({ known_client, local }) {
  if (local) return notice("info", t("callbackLocal"));
  // No green tick for a known address: a stranger's account with that client returns to the same one.
  return known_client ? notice("info", t("callbackKnown", known_client)) : notice("warning", t("callbackUnknown"));
}

/**
 * @param {SignIn} signIn
 * @param {boolean} approved
 */
function answer(signIn, approved) {
  const fields = new FormData(/** @type {HTMLFormElement} */ (document.getElementById("sign-in")));
  const policy = fields.get("start_policy") === "allow" ? "allow" : "ask";
  return attempt(async () => {
    const { id } = signIn;
    if (approved) await send("approveSignIn", { id, policy, includeShared: fields.has("include_shared") });
    else await send("denySignIn", { id });
    answered = { signIn, approved, onThisTab: !lookedUp || tab.report?.signIn?.id === id };
    lookedUp = null;
  });
}

export function signInOutcome() {
  if (!answered || lookedUp) return null;
  const { signIn, approved } = answered;
  return notice(approved ? "success" : "info", sentence(approved ? "approved" : "denied", host(signIn.callback)));
}

export function codeForm() {
  return form(
    (fields) => lookUp(String(fields.get("code"))),
    { key: `code after ${answered?.signIn.id}`, class: "field" },
    h("label", { for: "code" }, t("code")),
    row(
      h("input", {
        id: "code",
        name: "code",
        type: "text",
        class: "grow",
        spellcheck: "false",
        "aria-describedby": "code-help",
      }),
      button(t("lookUp"), "submit"),
    ),
    h("p", { id: "code-help", class: "hint" }, t("codeHelp")),
  );
}

/** @param {string} code */
async function lookUp(code) {
  lookedUp = null;
  await attempt(async () => (lookedUp = await send("lookUpSignIn", { code })));
  if (!lookedUp) return;
  document.getElementById("sign-in-question")?.focus();
  document.getElementById("sign-in")?.scrollIntoView({ block: "nearest" });
}
