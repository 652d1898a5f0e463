// Writes in one line what the browser draws in two dimensions or adds by itself: MathML, ruby and quotation marks.

import { Mark } from "../core/blocks.js";
import { oneLine } from "../core/text.js";

/** @import { Level } from "./level.js" */
/** @import { Writer } from "./writer.js" */

/** What goes before each child of a MathML element. @type {Map<string, string[]>} */
const OPERATORS = new Map([
  ["msup", ["", "^"]], ["msub", ["", "_"]], ["msubsup", ["", "_", "^"]],
  ["mover", ["", "^"]], ["munder", ["", "_"]], ["munderover", ["", "_", "^"]],
  ["mfrac", ["", "/"]], ["mroot", ["", "^(1/"]],
]);
const TOKENS = new Set(["mi", "mn", "mo", "mtext"]);

/**
 * @param {Writer} writer
 * @param {Level} level
 * @param {Level} parent
 */
export function addNotation(writer, level, parent) {
  if (level.inMath) addMath(writer, level, parent);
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
    const simple = TOKENS.has(tag) || (tag === "mrow" && element.childElementCount === 1 && TOKENS.has(element.children[0].localName));
    const bare = simple || (place === 0 && parent.tag !== "mfrac" && element.firstElementChild?.textContent === "(");
    surround(writer, level, operator + (bare ? "" : "("), (bare ? "" : ")") + (operator.endsWith("(1/") ? ")" : ""));
    // Keeps x^2 y from reading as x^2y.
    if (place > 0 && !element.nextElementSibling && /^m[in]$/.test(parent.element.nextElementSibling?.localName ?? "")) parent.onLeave(() => writer.space());
  }
  if (tag === "msqrt") surround(writer, level, "√(", ")");
  else if (tag === "mtable") surround(writer, level, "[", "]");
  else if (place > 0 && (tag === "mtr" || tag === "mtd")) surround(writer, level, tag === "mtr" ? "; " : ", ", "");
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
