// The first run: three steps, of which the first unfinished one is open.

import { connectorUrls } from "../ui/connector.js";
import { h } from "../ui/dom.js";
import { problemAt } from "../ui/page.js";
import { hint, notice } from "../ui/parts.js";
import { sentence, t } from "../ui/text.js";
import { pairingForm } from "./pairing.js";

/** @import {View} from "../core/types.js" */
/** @import {Content} from "../ui/dom.js" */

/** @type {{name: string, done: (view: View) => boolean, body: (view: View) => Content}[]} */
const STEPS = [
  {
    name: "pair",
    done: ({ pairing }) => pairing !== null,
    body: () => [h("p", {}, sentence("stepPairHelp")), pairingForm()],
  },
  {
    name: "connect",
    done: ({ connections }) => connections.length > 0,
    body: (view) => [
      h("p", {}, t("stepConnectHelp")),
      connectorUrls(view, "steps"),
      h("p", {}, t("stepApproveHelp")),
      problemAt("steps"),
    ],
  },
  {
    name: "share",
    done: ({ hasShared }) => hasShared,
    body: () => h("p", {}, t("stepShareHelp")),
  },
];

/** @param {View} view */
export function currentStep(view) {
  return STEPS.find(({ done }) => !done(view))?.name;
}

/** @param {View} view */
export function firstSteps(view) {
  const current = currentStep(view);
  if (!current) return view.link === "connected" && !view.paused && notice("success", t("allSet"));
  const finished = STEPS.filter(({ done }) => done(view)).length;
  return h(
    "section",
    { key: "steps", id: "steps", class: "panel", tabindex: -1 },
    h(
      "div",
      { class: "row spread" },
      h("h2", {}, t("getStarted")),
      h(
        "label",
        { class: "row hint" },
        h("span", { role: "status" }, t("stepsDone", String(finished), String(STEPS.length))),
        h("progress", { max: STEPS.length, value: finished }),
      ),
    ),
    hint(t("getStartedHelp")),
    view.pairing?.keyNotStored && notice("warning", t("pairedKeyNotStored")),
    h(
      "ol",
      { class: "steps" },
      STEPS.map(({ name, done, body }) =>
        h(
          "li",
          { key: name, class: done(view) && "done", "aria-current": name === current && "step" },
          h("h3", {}, t(`step_${name}`), done(view) && h("span", { class: "hint" }, t("stepDone"))),
          name === current && body(view),
        ),
      ),
    ),
  );
}
