// The capture's wire format. companion/reading/blocks.py defines it and says what each field means.

export const Mark = { LINK: 1, CODE: 2, STRUCK: 4, RAISED: 8, LOWERED: 16, BUTTON: 32, RUBY: 64 };

export const Hint = {
  NAVIGATION: 1,
  HEADER: 2,
  FOOTER: 4,
  SIDEBAR: 8,
  PROMOTION: 16,
  CONSENT: 32,
  COMMENTS: 64,
  RELATED: 128,
  TOOLS: 256,
  BYLINE: 512,
  POPUP: 1024,
  CONTENT: 2048,
  CHAT: 4096,
  FLOATING: 8192,
  AUTHOR: 16384,
  FILTERS: 32768,
  SMALL_PRINT: 65536,
  SPOKEN: 131072,
};

/**
 * @typedef {object} CaptureRequest
 * @property {"text" | "selection" | "controls" | "confirm"} mode
 * @property {string} id
 * @property {number} part
 * @property {number} characters
 * @property {number} ahead
 * @property {boolean} links
 */

/** @typedef {[start: number, end: number, marks: number, url: string]} Span */
/** @typedef {[parent: number, kind: string, hints: number, number: number, rows: number]} WireBox */
/** @typedef {[box: number, text: string, spans: Span[], continues: boolean]} WireBlock */
/** @typedef {[box: number, kind: string, name: string]} WireNote */
/** @typedef {[kind: string, label: string, url: string]} Control */
