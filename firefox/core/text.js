// Characters that draw nothing can carry a message that only a model would read.

// Controls, soft hyphens, zero-width spaces, direction overrides, icon-font glyphs, fillers and tag characters.
const UNDRAWN =
  // eslint-disable-next-line no-control-regex, no-misleading-character-class
  /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u034f\u115f\u1160\u180e\u200b\u202a-\u202e\u2060-\u206f\u3164\ue000-\uf8ff\ufeff\uffa0\ufff9-\ufffb\u{1d173}-\u{1d17a}\u{e0000}-\u{e00ff}\u{e01f0}-\u{e0fff}]/gu;
// Joiners and variation selectors shape real text, but never more than two in a row.
const SHAPING_RUN = /(\p{Default_Ignorable_Code_Point}{2})\p{Default_Ignorable_Code_Point}+/gu;
const BEYOND_ASCII = /[^\t\n -~]/;

/** @param {string} text */
export function drawnCharacters(text) {
  if (!BEYOND_ASCII.test(text)) return text;
  return text
    .toWellFormed()
    .replace(UNDRAWN, "")
    .replace(SHAPING_RUN, "$1")
    .replace(/\r\n/g, "\n")
    .replace(/[\r\f\xa0\u2028\u2029]/g, " ");
}

/**
 * @param {string} text
 * @param {number} longest
 */
export function oneLine(text, longest) {
  const line = drawnCharacters(text).replace(/\s+/g, " ").trim();
  return line.length > longest ? `${line.slice(0, cutPoint(line, 0, longest - 1)).trimEnd()}…` : line;
}

/**
 * Where to end a piece of at most `longest` units: after a line or a word if one is near, never in a surrogate pair.
 * @param {string} text
 * @param {number} start
 * @param {number} longest
 */
export function cutPoint(text, start, longest) {
  const end = start + longest;
  if (end >= text.length) return text.length;
  const from = end - (longest >> 2);
  const tail = text.slice(from, end);
  const after = tail.lastIndexOf("\n") + 1 || tail.lastIndexOf(" ") + 1;
  if (after) return from + after;
  return /[\ud800-\udbff]/.test(text[end - 1]) ? end - 1 : end;
}

/** @param {string} text */
export function codePoints(text) {
  return text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);
}
