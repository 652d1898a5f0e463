// Writes in one line what the browser draws in two dimensions or adds by itself: formulae, ruby and quotation marks.

import { Mark } from "../core/blocks.js";
import { drawnCharacters, oneLine } from "../core/text.js";

/** @import { Level } from "./level.js" */
/** @import { Writer } from "./writer.js" */

/** What goes before each child of a MathML element. @type {Map<string, string[]>} */
const OPERATORS = new Map([
  ["msup", ["", "^"]],
  ["msub", ["", "_"]],
  ["msubsup", ["", "_", "^"]],
  ["mover", ["", "^"]],
  ["munder", ["", "_"]],
  ["munderover", ["", "_", "^"]],
  ["mfrac", ["", "/"]],
  ["mroot", ["", "^(1/"]],
]);
const TOKENS = new Set(["mi", "mn", "mo", "mtext"]);

/**
 * @param {Writer} writer
 * @param {Level} level
 * @param {Level} parent
 */
export function addNotation(writer, level, parent) {
  if (level.inMath && level.tag === "span") addKatex(writer, level, parent);
  else if (level.inMath) addMath(writer, level, parent);
  else if (level.tag === "q") surround(writer, level, "“", "”");
  else if (level.tag === "ruby") {
    const reading = (level.reading = { text: "" });
    level.onLeave(() => {
      const text = oneLine(reading.text, 200);
      if (text) writer.write(level, `(${text})`, level.marks | Mark.RUBY);
    });
  } else if (level.tag === "rt") level.inReading = parent.reading !== null;
}

/**
 * @param {Writer} writer
 * @param {Level} level
 * @param {Level} parent
 */
function addMath(writer, level, parent) {
  const { tag, element } = level;
  const place = parent.entered - 1;
  const operator = OPERATORS.get(parent.tag)?.[place];
  if (operator !== undefined) {
    const simple =
      TOKENS.has(tag) || (tag === "mrow" && element.childElementCount === 1 && TOKENS.has(element.children[0].localName));
    const bare = simple || (place === 0 && parent.tag !== "mfrac" && element.firstElementChild?.textContent === "(");
    surround(writer, level, operator + (bare ? "" : "("), (bare ? "" : ")") + (operator.endsWith("(1/") ? ")" : ""));
    if (bare && place > 0) level.onLeave(() => (writer.afterScript = true));
  }
  if (tag === "msqrt") surround(writer, level, "√(", ")");
  else if (tag === "mtable") surround(writer, level, "[", "]");
  else if (place > 0 && (tag === "mtr" || tag === "mtd")) surround(writer, level, tag === "mtr" ? "; " : ", ", "");
}

/**
 * KaTeX hides its MathML and draws with stacks of spans, each listed from the bottom up.
 * @param {Level} level
 */
function stackOwner(level) {
  const owner = level.names.startsWith("span vlist ") ? level.parent?.parent?.parent : null;
  return owner?.names.match(/ (mfrac|msupsub|sqrt|op-limits) /)?.[1];
}

/**
 * A stack's children in the order in which they are read, where that is not their own.
 * @param {Level} level
 */
export function stackOrder(level) {
  const owner = stackOwner(level);
  if (owner !== "mfrac" && owner !== "op-limits") return null;
  const children = Array.from(level.element.children);
  return owner === "mfrac" ? children.reverse() : children.sort((a, b) => Number(isOperator(b)) - Number(isOperator(a)));
}

/** @param {Element} part */
function isOperator(part) {
  return part.querySelector(".op-symbol, .mop:not(.mtight)") !== null;
}

/**
 * @param {Writer} writer
 * @param {Level} level
 * @param {Level} parent
 */
function addKatex(writer, level, parent) {
  const owner = stackOwner(parent);
  const text = owner ? drawnCharacters(level.element.textContent).trim() : "";
  if (!text || (owner === "op-limits" && isOperator(level.element))) return;
  const first = parent.entered === (owner === "op-limits" ? 2 : 1);
  const lowered = first && Boolean(parent.parent?.parent?.names.includes("vlist-t2"));
  const operator = owner === "sqrt" ? "√" : owner === "mfrac" ? (first ? "" : "/") : lowered ? "_" : "^";
  const bare = owner !== "sqrt" && /^(\d+|.)$/u.test(text);
  surround(writer, level, operator + (bare ? "" : "("), bare ? "" : ")");
  if (bare && operator) level.onLeave(() => (writer.afterScript = true));
}

/**
 * Neither mark is written unless some text inside shows.
 * @param {Writer} writer
 * @param {Level} level
 * @param {string} opening
 * @param {string} closing
 */
function surround(writer, level, opening, closing) {
  const [written, earlier] = [writer.characters, writer.prefix];
  writer.prefix += opening;
  level.onLeave(() => {
    if (writer.characters === written) writer.prefix = earlier;
    else if (closing) {
      writer.gap = "";
      writer.write(level, closing);
    }
  });
}
