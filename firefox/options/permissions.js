// The host permissions that the browser has kept from site shares, each removable.

import { api } from "../api.js";
import { button, h } from "../ui/dom.js";
import { attempt, redraw } from "../ui/page.js";
import { hint } from "../ui/parts.js";
import { host, t } from "../ui/text.js";

/** @type {string[]} */
let patterns = [];

export async function followPermissions() {
  api.permissions.onAdded.addListener(load);
  api.permissions.onRemoved.addListener(load);
  await load();
}

async function load() {
  const { origins = [] } = await api.permissions.getAll();
  patterns = origins.toSorted();
  redraw();
}

export function permissionList() {
  if (patterns.length === 0) return hint(t("noPermissions"));
  return [hint(t("permissionsHelp")), h("ul", { id: "permissions", class: "list" }, patterns.map(permissionItem))];
}

/** @param {string} pattern */
function permissionItem(pattern) {
  const site = pattern.replace(/\/\*$/, "");
  const remove = () => attempt(() => api.permissions.remove({ origins: [pattern] }), "sitePermissions");
  return h(
    "li",
    { key: pattern, class: "row spread" },
    host(site),
    button(t("remove"), remove, { "aria-label": t("removeSite", site) }),
  );
}
