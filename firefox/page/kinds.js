// What an element is, in the capture's fixed terms.

import { Mark } from "../core/blocks.js";
import { attribute } from "./dom.js";

/** @param {string} names */
const set = (names) => new Set(names.split(" "));
/** @param {Record<string, string>} table Each kind with the names that mean it. */
const lookup = (table) =>
  new Map(Object.entries(table).flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind])));

const SAME_NAME = "p h1 h2 h3 h4 h5 h6 pre table main article nav aside header footer form dialog".split(" ");
const KIND_OF_TAG = lookup({
  ...Object.fromEntries(SAME_NAME.map((tag) => [tag, tag])),
  list: "ul ol menu",
  item: "li",
  quote: "blockquote",
  row: "tr",
  cell: "td",
  head: "th",
  frame: "iframe frame object",
});
const KIND_OF_ROLE = lookup({
  main: "main",
  article: "article",
  nav: "navigation menubar",
  aside: "complementary",
  header: "banner",
  footer: "contentinfo",
  form: "search form",
  dialog: "dialog alertdialog alert",
  log: "log",
  list: "list",
  item: "listitem",
  table: "table grid treegrid",
  row: "row",
  cell: "cell gridcell rowheader",
  head: "columnheader",
});
const MARK_OF_TAG = new Map([
  ["code", Mark.CODE],
  ["kbd", Mark.CODE],
  ["samp", Mark.CODE],
  ["sup", Mark.RAISED],
  ["sub", Mark.LOWERED],
  ["button", Mark.BUTTON],
]);
const FIELD_OF_ROLE = lookup({ field: "textbox searchbox spinbutton", select: "combobox", slider: "slider" });
const FIELD_OF_TYPE = lookup({
  button: "submit reset button image",
  password: "password",
  checkbox: "checkbox",
  radio: "radio",
  file: "file",
  slider: "range",
});
const CONTROL_OF_ROLE = lookup({ button: "button tab menuitem", link: "link", checkbox: "checkbox switch", radio: "radio" });
// These editors and terminals keep the caret in a hidden textarea and draw the draft as ordinary text.
const CODE_EDITOR = /(^|\s)(CodeMirror|monaco-editor|ace_editor|xterm)(\s|$)/;
const HAS_USER_MODIFY = CSS.supports("-webkit-user-modify", "read-write");
const HAS_EDIT_CONTEXT = "editContext" in HTMLElement.prototype;

/** Their children are source, fallback or a value, not text on the page. */
export const OPAQUE = set(
  "head script style template audio video canvas embed img progress meter datalist output option rp " +
    "title desc metadata defs symbol clipPath mask marker pattern annotation annotation-xml",
);
/** These stay in their line when a flex row or a float makes boxes of them. */
export const PHRASING = set("span a b i em strong small time label code abbr sup sub s del ins u mark button svg img");

/** @param {Element} element */
export function roleOf(element) {
  return attribute(element, "role")?.trim().toLowerCase().split(/\s/)[0] ?? null;
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string | null} role
 */
export function kindOf(element, tag, role) {
  if (role === "heading") return `h${Math.min(6, Math.max(1, parseInt(attribute(element, "aria-level") ?? "") || 2))}`;
  if (tag === "table" && (role === "presentation" || role === "none")) return "box";
  return (role && KIND_OF_ROLE.get(role)) || KIND_OF_TAG.get(tag) || "box";
}

/**
 * @param {string} tag
 * @param {string | null} role
 */
export function markOf(tag, role) {
  return role === "button" ? Mark.BUTTON : (MARK_OF_TAG.get(tag) ?? 0);
}

/**
 * The kind of field, if what the element holds was typed or chosen by the person.
 * @param {Element} element
 * @param {string} tag
 * @param {string | null} role
 * @param {string} names
 * @param {CSSStyleDeclaration} style
 */
export function fieldOf(element, tag, role, names, style) {
  if (tag === "input" && role === "combobox") return "select";
  if (tag === "input") return FIELD_OF_TYPE.get(/** @type {HTMLInputElement} */ (element).type) ?? "field";
  if (tag === "textarea") return "field";
  if (tag === "select") return "select";
  const editable = attribute(element, "contenteditable");
  if ((editable !== null && editable.toLowerCase() !== "false") || (HAS_USER_MODIFY && style.getPropertyValue("-webkit-user-modify").startsWith("read-write")))
    return "field";
  if (CODE_EDITOR.test(names) && !element.querySelector("textarea[readonly]")) return "field";
  if (HAS_EDIT_CONTEXT && /** @type {{editContext?: object}} */ (element).editContext) return "field";
  // A button that opens a list of options shows the chosen one.
  if ((tag === "button" || role === "button") && attribute(element, "aria-haspopup") === "listbox") return "select";
  return (role && FIELD_OF_ROLE.get(role)) || null;
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string | null} role
 */
export function controlOf(element, tag, role) {
  const named = role && CONTROL_OF_ROLE.get(role);
  if (named) return named;
  if (tag === "a") return attribute(element, "href") === null ? null : "link";
  return tag === "button" || tag === "summary" ? "button" : null;
}
