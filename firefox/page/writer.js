// Gathers visible text into blocks, collapsing white space as the browser does, and sends each box at most once.

import { Hint } from "../core/blocks.js";
import { hintsOf } from "../core/hints.js";
import { codePoints, oneLine } from "../core/text.js";
import { attribute } from "./dom.js";

/** @import { Control, Span, WireBlock, WireBox, WireNote } from "../core/blocks.js" */
/** @import { Level } from "./level.js" */

export const LONGEST_BLOCK = 8000;
export const LONGEST_LABEL = 80;
// What a box, block, span or note adds to a part, counted as characters, so that parts of tiny blocks stay small too.
const OVERHEAD = 2;
const MOST_NOTES = 2000;

export class Writer {
  /** Characters of page text so far. */
  characters = 0;
  /** Roughly the size of the part being gathered. */
  weight = 0;
  /** @type {Control[]} */
  controls = [];
  /** Written before the next text, if any follows. */
  prefix = "";
  /** The same, but only within this line. */
  indent = "";
  /** Keeps x^2 y from reading as x^2y. */
  afterScript = false;
  /** @type {"" | " " | "\n"} */
  gap = "";

  #firstBox = 0;
  #noted = 0;
  #lastLimit = "";
  /** @type {WireBox[]} */
  #boxes = [];
  /** @type {WireBlock[]} */
  #blocks = [];
  /** @type {WireNote[]} */
  #notes = [];
  /** @type {Map<string, number>} */
  #hints = new Map();

  #text = "";
  #length = 0;
  /** @type {Span[]} */
  #spans = [];
  /** @type {Level | null} */
  #owner = null;
  /** @type {Level | null} */
  #marker = null;
  #continues = false;

  /** @param {boolean} keepsText False when only labels are wanted. */
  constructor(keepsText) {
    this.keepsText = keepsText;
  }

  get isEmpty() {
    return this.#length === 0;
  }

  space() {
    this.gap ||= " ";
  }

  /**
   * @param {Level} level
   * @param {string} piece
   * @param {number} [marks]
   */
  write(level, piece, marks = level.marks) {
    if (level.inReading && level.reading) {
      level.reading.text += piece;
      return;
    }
    if (this.#length >= LONGEST_BLOCK) this.#send(true);
    if (this.afterScript && /^[\p{L}\p{N}]/u.test(this.prefix + piece)) this.space();
    this.afterScript = false;
    const gap = this.#length || this.#continues ? this.gap : "";
    const text = this.indent + this.prefix + piece;
    if (level.collector && level.collector.text.length < 4 * LONGEST_LABEL)
      level.collector.text += (this.#length ? gap : " ") + text;
    const start = this.#length + gap.length;
    const end = start + codePoints(text);
    if (marks) this.#mark(start, end, marks, level);
    this.#text += gap + text;
    this.characters += end - start;
    this.weight += end - this.#length;
    this.#length = end;
    this.gap = this.prefix = this.indent = "";
    this.#owner ??= level.owner;
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {number} marks
   * @param {Level} level
   */
  #mark(start, end, marks, { link, marker }) {
    const last = this.#spans.at(-1);
    if (last && last[1] === this.#length && last[2] === marks && marker === this.#marker) {
      last[1] = end;
      return;
    }
    this.#spans.push([start, end, marks, link?.url ?? ""]);
    this.weight += OVERHEAD + (link?.url.length ?? 0);
    this.#marker = marker;
    // A link around a whole card gives its address once.
    if (link) link.url = "";
  }

  endBlock() {
    this.#send(false);
    this.gap = this.indent = "";
  }

  /** @param {boolean} continues */
  #send(continues) {
    if (this.#owner && this.keepsText)
      this.#blocks.push([this.boxOf(this.#owner), this.#text, this.#spans, this.#continues]);
    this.#continues = continues;
    if (!this.#owner) return;
    this.weight += OVERHEAD;
    this.#text = "";
    this.#length = 0;
    this.#spans = [];
    this.#owner = null;
  }

  /**
   * @param {Level} level
   * @param {string} kind
   * @param {string} [name]
   */
  note(level, kind, name = "") {
    if (this.#noted++ >= MOST_NOTES && (kind !== "limit" || name === this.#lastLimit)) return;
    if (kind === "limit") this.#lastLimit = name;
    this.#notes.push([this.boxOf(level.owner), kind, oneLine(name, LONGEST_LABEL)]);
  }

  /** @param {Level} owner */
  boxOf(owner) {
    if (owner.box >= 0) return owner.box;
    const unsent = [];
    /** @type {Level | undefined} */
    let level = owner;
    for (; level && level.box < 0; level = level.parent?.owner) unsent.push(level);
    let parent = level?.box ?? -1;
    for (const box of unsent.reverse()) {
      const hints = this.#hintsOf(box) | (box.sight.floating ? Hint.FLOATING : 0);
      parent = box.box = this.#firstBox + this.#boxes.push([parent, box.kind, hints, box.number, box.rows]) - 1;
      if (box.rows) this.weight += OVERHEAD;
    }
    return owner.box;
  }

  /** @param {Level} level */
  #hintsOf({ element, names, tag }) {
    if (names === tag && !tag.includes("-")) return 0;
    let hints = this.#hints.get(names);
    if (hints === undefined) this.#hints.set(names, (hints = hintsOf(tag.includes("-") ? names : names.slice(tag.length))));
    const label = attribute(element, "aria-label");
    return label && label.length < 30 ? hints | hintsOf(label) : hints;
  }

  /** @param {"done" | "more"} state */
  takePart(state) {
    const part = {
      state,
      first_box: this.#firstBox,
      boxes: this.#boxes,
      blocks: this.#blocks,
      notes: this.#notes,
      controls: this.controls,
    };
    this.#firstBox += this.#boxes.length;
    [this.#boxes, this.#blocks, this.#notes, this.controls, this.weight] = [[], [], [], [], 0];
    return JSON.stringify(part);
  }
}
