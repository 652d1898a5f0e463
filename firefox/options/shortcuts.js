// The keyboard shortcuts as they are set in the browser, which lets a person change them.

import { api } from "../api.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/page.js";
import { hint } from "../ui/parts.js";
import { t } from "../ui/text.js";

/** @type {browser.commands.Command[]} */
let commands = [];

export async function loadShortcuts() {
  commands = await api.commands.getAll();
  redraw();
}

export function shortcutList() {
  return [
    h(
      "ul",
      { id: "shortcuts", class: "list" },
      commands.map(({ name, description, shortcut }) =>
        h(
          "li",
          { key: name, class: "row spread" },
          h("span", {}, name === "_execute_action" ? t("commandOpen") : description),
          shortcut ? h("kbd", {}, shortcut) : h("span", { class: "hint" }, t("noShortcut")),
        ),
      ),
    ),
    hint(t("shortcutsHelp")),
  ];
}
