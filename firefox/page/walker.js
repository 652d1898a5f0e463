// Walks the page as it is drawn, through shadow roots and frames, one small step at a time.

import { runsOn } from "./clip.js";
import { captionOf, Controls, MOST_CONTROLS } from "./controls.js";
import { levelOf } from "./covers.js";
import { attribute, hasAttributes, nodeType, rectOf, shadowOf, tagOf } from "./dom.js";
import { echoesIn } from "./echoes.js";
import { addressOf, documentIn } from "./frames.js";
import { generatedText } from "./generated.js";
import { controlOf, fieldOf, kindOf, OPAQUE, roleOf } from "./kinds.js";
import { inkIn } from "./legibility.js";
import { Level } from "./level.js";
import { Lines } from "./lines.js";
import { addNotation, stackOrder } from "./notation.js";
import { PICTURES } from "./paint.js";
import { Highlight } from "./selection.js";
import { awaitsReveal, boxShows, documentSight, sightInto } from "./sight.js";
import { describe, drawnOrder } from "./structure.js";
import { styleOf } from "./styles.js";
import { Writer } from "./writer.js";

/** @import { CaptureRequest } from "../core/blocks.js" */
/** @import { FramePins } from "./frames.js" */

const { ELEMENT_NODE: ELEMENT, TEXT_NODE: TEXT, CDATA_SECTION_NODE: CDATA } = Node;
const MOST_ELEMENTS = 300_000;
const MOST_CHARACTERS = 5_000_000;
// Firefox stops drawing at about half this depth.
const DEEPEST = 2000;
const SMALLEST_FRAME = 16;
const LARGE_DRAWING = 200 * 200;
const LARGE_EDITOR = 200;
const EMOJI = /^(?=.*\P{ASCII})[\p{Extended_Pictographic}\p{Emoji_Component}]{1,12}$/u;

export class Walker {
  /** @type {Level | null} */
  level;
  /** A frame that cannot be judged until the search for frames has ended. @type {Element | null} */
  waitingFrame = null;
  #elements = 0;
  /** @type {Set<Element>} */
  #echoes = new Set();

  /**
   * @param {Pick<CaptureRequest, "mode" | "links">} request
   * @param {FramePins} pins
   */
  constructor({ mode, links }, pins) {
    this.pins = pins;
    this.links = links;
    this.highlight = mode === "selection" ? new Highlight() : null;
    this.writer = new Writer(mode !== "controls");
    this.lines = new Lines(this.writer, this.highlight);
    this.controls = mode === "controls" ? new Controls() : null;
    this.level = new Level(null, document.documentElement, "", "block", documentSight(document, null));
    this.#walkDocument(this.level, document);
  }

  step() {
    const level = /** @type {Level} */ (this.level);
    if (this.#elements > MOST_ELEMENTS) return this.#stopAtLimit(level, "300,000 elements");
    if (this.writer.characters > MOST_CHARACTERS) return this.#stopAtLimit(level, "5 million characters");
    if (this.controls && this.controls.found.length > MOST_CONTROLS) return this.#stopAtLimit(level, "5,000 controls");
    if (this.lines.rest) return this.lines.addRest();
    const node = this.waitingFrame ?? level.nextChild();
    this.waitingFrame = null;
    if (!node) return this.#leave(level);
    const type = nodeType(node);
    if (type === ELEMENT) return this.#enter(level, /** @type {Element} */ (node));
    return type === TEXT || type === CDATA ? this.lines.add(level, node) : undefined;
  }

  /** Judges every open element again, because the page's scripts have run. False if the walk cannot go on. */
  refresh() {
    const levels = [];
    for (let level = this.level; level; level = level.parent) levels.push(level);
    for (const level of levels.reverse()) {
      const sight = level.relocate() && level.content?.designMode !== "on" && this.#judgeAgain(level);
      if (!sight) return false;
      const [clamp, earlier] = [sight.flow.clamp, level.sight.flow.clamp];
      if (clamp && earlier) clamp.reach = earlier.reach + clamp.edge - earlier.edge;
      level.sight = sight;
    }
    return true;
  }

  /** @param {Level} level */
  #judgeAgain({ parent, element, tag, names, entered, content }) {
    if (!parent) return documentSight(document, null);
    const style = styleOf(element);
    const closed = tag === "details" && entered > 1 && attribute(element, "open") === null;
    if (closed || style.display === "none" || fieldOf(element, tag, roleOf(element), names, style)) return null;
    const sight = sightInto(parent.sight, element, tag, style, style.display);
    if (!sight || !content) return sight;
    const unmoved = documentIn(element) === content && this.pins.allows(element, content);
    return unmoved && boxShows(sight) ? documentSight(content, sight) : null;
  }

  /** The person may have started a draft since the last part. */
  resume() {
    for (let level = this.level; level; level = level.parent) if (level.content) this.#findEchoes(level.content);
  }

  /**
   * @param {Level} parent
   * @param {Element} element
   */
  #enter(parent, element) {
    const tag = tagOf(element);
    this.#elements++;
    if (parent.depth >= DEEPEST) return this.writer.note(parent, "limit", "2,000 levels of nesting");
    const style = styleOf(element);
    const display = style.display;
    const plain = !hasAttributes(element);
    const role = plain ? null : roleOf(element);
    const names = plain ? tag : `${tag} ${attribute(element, "class") ?? ""} ${attribute(element, "id") ?? ""}`;
    const field = fieldOf(element, tag, role, names, style);
    if (tag === "br" && display !== "none") return this.#breakLine(parent);
    const isDrawn = display !== "none" && display !== "" && !(this.#echoes.size && this.#echoes.has(element));
    const sight = isDrawn ? sightInto(parent.sight, element, tag, style, display) : null;
    if (!sight) {
      if (field) this.controls?.addUndrawn(element, field);
      else if (isDrawn && awaitsReveal(element, style)) this.writer.note(parent, "not_yet_shown");
      if (isDrawn && /^(cell|head)$/.test(kindOf(element, tag, role)) && element.clientWidth > 0) {
        const cell = new Level(parent, element, tag, display, parent.sight);
        describe(cell, parent, role, false);
        this.#holdColumn(cell);
      }
      return undefined;
    }

    const level = new Level(parent, element, tag, display, sight);
    level.names = names;
    parent.entered++;
    describe(level, parent, role, this.links);
    if (level.kind === "frame" && this.pins.mustWaitFor(element)) {
      this.waitingFrame = element;
      return undefined;
    }
    this.level = level;
    this.#cross(level);
    if (level.rows || level.kind === "row") this.#holdColumn(level);
    // Clamped text runs on below a picture too.
    if (sight.flow.clamp && (tag === "svg" || PICTURES.has(tag))) runsOn(sight.flow, rectOf(element));
    if (field) return this.#enterField(level, field);
    if (this.highlight?.misses(element)) return this.writer.space();
    if (level.kind === "frame") return this.#enterFrame(level);
    if (OPAQUE.has(tag)) return this.#enterOpaque(level);
    addNotation(this.writer, level, parent);
    if (this.controls || !plain || tag === "summary") this.#watchControl(level, parent, role);
    this.#addGenerated(level);
    return this.#chooseChildren(level);
  }

  /** @param {Level} level A row or a cell, which keeps its place even if it is empty or transparent. */
  #holdColumn(level) {
    if (this.writer.keepsText && !this.highlight) this.writer.boxOf(level);
  }

  /** @param {Level} level */
  #leave(level) {
    if (level.closers) for (const close of level.closers) close();
    this.#cross(level);
    this.level = level.parent;
    if (!this.level && this.controls) this.writer.controls = this.controls.list().slice(0, MOST_CONTROLS);
  }

  /** @param {Level} level */
  #cross(level) {
    if (level.owner === level) this.writer.endBlock();
    else if (level.apart) this.lines.crossedBox = true;
  }

  /** @param {Level} level */
  #breakLine(level) {
    if (level.inCode) this.writer.write(level, "\n");
    else if (this.writer.gap === "\n") this.writer.endBlock();
    else this.writer.gap = "\n";
  }

  /** @param {Level} level */
  #chooseChildren(level) {
    const { element, tag } = level;
    const assigned = tag === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes?.() : null;
    if (assigned?.length) return level.walkOnly(Array.from(assigned));
    const stack = level.inMath ? stackOrder(level) : null;
    if (stack) return level.walkOnly(stack);
    const shadow = shadowOf(element, tag);
    if (shadow) this.#findEchoes(shadow);
    if (tag !== "details" || attribute(element, "open") !== null) {
      const reordered = drawnOrder(level, shadow ?? element);
      return reordered ? level.walkOnly(reordered) : level.walkChildrenOf(shadow ?? element);
    }
    const summary = element.querySelector(":scope > summary");
    if (!summary && boxShows(level.sight)) this.writer.note(level, "collapsed");
    return level.walkOnly(summary ? [summary] : []);
  }

  /**
   * @param {Level} level
   * @param {Level} parent
   * @param {string | null} role
   */
  #watchControl(level, parent, role) {
    const { element, tag } = level;
    const control = this.controls && controlOf(element, tag, role);
    if (control) this.controls?.add(level, control, level.collect());
    else this.controls?.watchLabel(level);
    const closed =
      tag === "summary"
        ? parent.tag === "details" && attribute(parent.element, "open") === null
        : attribute(element, "aria-expanded") === "false" && !attribute(element, "aria-haspopup");
    if (!closed) return;
    const label = level.collect();
    level.onLeave(() => label.text && this.writer.note(level, "collapsed", label.text));
  }

  /** @param {Level} level */
  #addGenerated(level) {
    const { generated } = this.lines;
    if (level.sight.positioned) {
      if (level.veil !== null && levelOf(level.sight.style) > level.veil) level.veil = null;
      level.veil ??= generated.veilOver(level);
    }
    if (this.highlight || level.veil !== null || level.sight.inSvg || !generated.mayHaveText(level)) return;
    this.lines.write(level, generatedText(level.sight, "::before"));
    level.onLeave(() => this.lines.write(level, generatedText(level.sight, "::after")));
  }

  /**
   * @param {Level} level
   * @param {string} field
   */
  #enterField(level, field) {
    const caption = this.controls || (field === "button" && !this.highlight) ? captionOf(level, field) : "";
    this.controls?.add(level, field, { text: caption });
    if (field === "button") this.lines.write(level, ` ${caption.slice(0, 200)} `);
    this.writer.space();
    if (field === "field" && level.tag !== "input" && boxShows(level.sight)) {
      this.writer.note(level, "composer");
      if (level.element.clientHeight >= LARGE_EDITOR) this.writer.note(level, "editable");
    }
    // A field is not walked, so nothing is left to judge again.
    this.#leave(level);
  }

  /** @param {Level} level */
  #enterFrame(level) {
    const { element, sight } = level;
    const rect = rectOf(element);
    const page = documentIn(element);
    if (Math.min(rect.right - rect.left, rect.bottom - rect.top) < SMALLEST_FRAME || !boxShows(sight)) return;
    if (!page) this.writer.note(level, level.tag === "object" ? "embedded" : "other_site_frame", addressOf(element)?.host);
    else if (!this.pins.allows(element, page)) this.writer.note(level, "navigated_frame");
    else if (page.documentElement && page.defaultView) {
      level.sight = documentSight(page, sight);
      this.#walkDocument(level, page);
    }
  }

  /**
   * @param {Level} level
   * @param {Document} page
   */
  #walkDocument(level, page) {
    if (page.designMode === "on") {
      this.writer.note(level, "composer");
      return this.writer.note(level, "editable");
    }
    this.#findEchoes(page);
    level.content = page;
    return level.walkOnly([page.documentElement]);
  }

  /** @param {Document | ShadowRoot} root */
  #findEchoes(root) {
    for (const echo of echoesIn(root)) this.#echoes.add(echo);
  }

  /** @param {Level} level */
  #enterOpaque(level) {
    const { element, tag, sight } = level;
    this.lines.crossedBox = true;
    if (tag === "canvas" || tag === "embed") {
      const rect = rectOf(element);
      if ((rect.right - rect.left) * (rect.bottom - rect.top) >= LARGE_DRAWING && boxShows(sight))
        this.writer.note(level, tag === "embed" ? "embedded" : tag);
    } else if (tag === "img") {
      // Chat apps draw emoji as images; no other alternative text is drawn.
      const emoji = attribute(element, "alt") ?? "";
      if (EMOJI.test(emoji) && !this.highlight && inkIn(sight) !== "none" && boxShows(sight)) this.lines.write(level, emoji);
    }
  }

  /**
   * @param {Level} level
   * @param {string} limit
   */
  #stopAtLimit(level, limit) {
    this.writer.endBlock();
    this.writer.note(level, "limit", limit);
    let root = level;
    while (root.parent) root = root.parent;
    this.#leave(root);
  }
}
