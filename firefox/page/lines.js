// Turns text nodes into words: what shows of each, and whether a space lies between it and the one before.

import { Mark } from "../core/blocks.js";
import { cutPoint, drawnCharacters } from "../core/text.js";
import { EVERYWHERE } from "./covers.js";
import { partRect, textOf } from "./dom.js";
import { Generated, ICON_FONT } from "./generated.js";
import { inkIn, readablePart } from "./legibility.js";
import { LONGEST_BLOCK } from "./writer.js";

/** @import { Level } from "./level.js" */
/** @import { Highlight } from "./selection.js" */
/** @import { Writer } from "./writer.js" */

const NOT_SPACE = /\S/;
const UNEVEN_SPACE = /[\t\n]| {2}/;
const INDENT = /^( {2}|\t)[ \t]*$/;
const HUGS_LEFT = /^([,;:!?)\]}%’”]|\.(?!\p{L}))/u;
const HUGS_RIGHT = /[([{‘“]$/;
// An icon font draws such a name as one picture.
const LIGATURE = /^\s*[a-z][a-z\d_]+\s*$/;
const WORD_GAP_EM = 0.2;

export class Lines {
  /** The rest of a text node that is too long for one step. @type {{level: Level, text: string, from: number} | null} */
  rest = null;
  /** Set when a box that may wrap by itself has been entered or left. */
  crossedBox = false;
  /** @type {{node: Node, text: string, level: Level} | null} */
  #previous = null;
  #clipNoted = false;
  #coverNoted = false;
  generated = new Generated();

  /**
   * @param {Writer} writer
   * @param {Highlight | null} highlight Set when only what is highlighted is wanted.
   */
  constructor(writer, highlight) {
    this.writer = writer;
    this.highlight = highlight;
  }

  /**
   * @param {Level} level
   * @param {Node} node
   */
  add(level, node) {
    const data = textOf(node);
    if (!NOT_SPACE.test(data)) return this.#addSpace(level, node, data);
    if (this.highlight && !this.highlight.partOf(node, data)) return this.writer.space();
    if (this.writer.isEmpty && this.generated.hidesFirstLine(level.owner)) level.veil = level.owner.veil = Infinity;
    if (level.veil !== null) return undefined;
    if (LIGATURE.test(data) && ICON_FONT.test(level.sight.style.fontFamily)) return this.writer.space();
    let text = readablePart(level.sight, node, data);
    if (text !== data) this.#noteClip(level);
    if (text && this.highlight) text = this.highlight.partOf(node, text);
    if (!text) return undefined;
    const touches = !this.writer.gap && !this.writer.isEmpty && !level.inMath && !level.inReading && NOT_SPACE.test(text[0]);
    if (touches && this.#standsApart(level, node, data)) this.writer.space();
    this.#previous = { node, text: data, level };
    this.crossedBox = false;
    if (text.length <= LONGEST_BLOCK) return this.write(level, text);
    this.rest = { level, text, from: 0 };
    return undefined;
  }

  addRest() {
    const rest = /** @type {NonNullable<Lines["rest"]>} */ (this.rest);
    const end = cutPoint(rest.text, rest.from, LONGEST_BLOCK);
    this.write(rest.level, rest.text.slice(rest.from, end));
    rest.from = end;
    if (end === rest.text.length) this.rest = null;
  }

  /**
   * @param {Level} level
   * @param {string} visible
   */
  write(level, visible) {
    const { writer } = this;
    let text = drawnCharacters(visible);
    const uneven = level.inCode || UNEVEN_SPACE.test(text);
    const keepsBreaks = uneven && keepsLineBreaks(level);
    if (level.inCode && keepsBreaks) {
      if (text) writer.write(level, text);
      return;
    }
    if (keepsBreaks && level.sight.style.fontFamily.includes("monospace")) {
      // Code outside a code block keeps its indentation, in spaces that Markdown leaves alone.
      const fixed = (/** @type {string} */ space) => space.replaceAll("\t", "    ").replaceAll(" ", "\xa0");
      if (writer.isEmpty || writer.gap === "\n") writer.indent += fixed(text.match(/^[ \t]*/)?.[0] ?? "");
      text = text.replace(/(?<=\n)[ \t]+/g, fixed);
    }
    if (uneven) text = keepsBreaks ? text.replace(/[ \t]+/g, " ").replace(/ ?\n ?/g, "\n") : text.replace(/[ \t\n]+/g, " ");
    const words = text.trim();
    const leading = words ? text.indexOf(words[0]) : text.length;
    this.#gap(text.slice(0, leading));
    if (words) writer.write(level, words, level.marks | shiftOf(level));
    this.#gap(text.slice(leading + words.length));
  }

  /** @param {string} space */
  #gap(space) {
    const lineEnd = space.lastIndexOf("\n");
    if (lineEnd >= 0) [this.writer.gap, this.writer.indent] = ["\n", space.slice(lineEnd).replace(/[^\xa0]/g, "")];
    else if (space) this.writer.space();
  }

  /**
   * @param {Level} level
   * @param {Node} node
   * @param {string} space
   */
  #addSpace(level, node, space) {
    const collapses = this.writer.isEmpty ? !INDENT.test(space) : !space.includes("\n");
    if (!level.inCode && collapses) return this.#gap(space && " ");
    // Flex and grid containers do not draw the white space between their items.
    if (level.inMath || /flex|grid/.test(level.display) || inkIn(level.sight) === "none") return undefined;
    return this.write(level, this.highlight ? this.highlight.partOf(node, space) : space.slice(0, LONGEST_BLOCK));
  }

  /**
   * Margins and padding separate words without any space character.
   * @param {Level} level
   * @param {Node} node
   * @param {string} text
   */
  #standsApart(level, node, text) {
    const previous = this.#previous;
    if (
      !previous ||
      (previous.level === level && !this.crossedBox) ||
      level.inCode ||
      previous.level.reading ||
      level.reading
    )
      return false;
    if (HUGS_LEFT.test(text) || HUGS_RIGHT.test(previous.text.slice(-1)) || textOf(previous.node) !== previous.text)
      return false;
    const dropCap = previous.text.length === 1 && /^\p{Ll}/u.test(text) && previous.level.sight.style.float !== "none";
    if (dropCap) return false;
    const before = partRect(previous.node, Math.max(0, previous.text.length - 2), previous.text.length);
    const after = partRect(node, 0, Math.min(2, text.length));
    if (after.top >= before.bottom - 2 || after.bottom <= before.top + 2) return this.crossedBox;
    // Where the direction changes inside a line, neighbours in the text are not neighbours on the screen.
    if (!this.crossedBox && /[\u0590-\u08ff]/.test(text[0] + previous.text.slice(-1))) return false;
    return (
      Math.max(after.left - before.right, before.left - after.right) >
      WORD_GAP_EM * parseFloat(level.sight.style.fontSize)
    );
  }

  /**
   * A carousel's other slides and a covered page are worth a mention; text squeezed into a pixel is not.
   * @param {Level} level
   */
  #noteClip(level) {
    const { flow, fixed, covers } = level.sight;
    if (!this.#coverNoted && covers.some((cover) => cover.rect === EVERYWHERE)) {
      this.#coverNoted = true;
      this.writer.note(level, "covered");
    }
    const size = Math.min(flow.right - flow.left, flow.bottom - flow.top);
    if (
      this.#clipNoted ||
      flow === fixed ||
      (flow.bottom === Infinity && !flow.clamp) ||
      size < 16 ||
      level.sight.floating ||
      inkIn(level.sight) !== "clear"
    )
      return;
    this.#clipNoted = true;
    this.writer.note(level, "clipped");
  }
}

/** @param {Level} level */
function keepsLineBreaks(level) {
  return level.sight.style.whiteSpaceCollapse !== "collapse";
}

/** @param {Level} level */
function shiftOf(level) {
  if (level.display !== "inline") return 0;
  const align = level.sight.style.verticalAlign;
  return align === "super" ? Mark.RAISED : align === "sub" ? Mark.LOWERED : 0;
}
