// A draft drawn a second time: the live preview after an editor, or the snippet in a list of conversations.

const NAMED = "[class*=preview i], [id*=preview i], [class*=snippet i], [class*=draft i]";
const QUOTED = /^\s*>.*$|\[quote\b[^]*?\[\/quote\]/gim;
const UNDRAWN_MARKUP = /\]\([^()\s]*\)|<\/?\w+>|\[\/?(b|i|u|url|quote)\b[^[\]]*\]/g;
const LABELS = "draft preview";
const MOST_DRAFTS = 8;
const MOST_NAMED = 300;
const LONGEST_DRAFT = 20_000;
const LONGEST_COMPARED = 4000;
const SHORTEST_NEARBY = 12;
const OPENING = 24;
const LONGEST_LABEL = 16;
const NEARBY_LEVELS = 4;
const NEARBY_SIBLINGS = 3;

/** @param {string} text */
const wordsIn = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * @param {Iterable<HTMLElement>} editors Text areas and editable elements.
 * @param {Document | ShadowRoot} root
 */
export function* previewsOf(editors, root) {
  /** @type {Element[] | undefined} */
  let named;
  let left = MOST_DRAFTS;
  for (const editor of editors) {
    const [whole, own] = draftIn(editor).map((text) => wordsIn(text.replace(UNDRAWN_MARKUP, "")).join(""));
    if (!own) continue;
    named ??= Array.from(root.querySelectorAll(NAMED)).slice(0, MOST_NAMED);
    // A hidden editor often holds the source of a published post, and a word or two may stand nearby by chance.
    const nearby = own.length >= SHORTEST_NEARBY && editor.checkVisibility() ? following(editor) : [];
    for (const other of [...named, ...nearby])
      if (!other.contains(editor) && !editor.contains(other) && repeats(other, whole, own)) yield other;
    if (--left === 0) return;
  }
}

/**
 * All of it, and the person's own words: what a reply quotes is still to be read where it was first said.
 * @param {HTMLElement} editor
 */
function draftIn(editor) {
  const field = /** @type {HTMLTextAreaElement} */ (editor);
  const typed = editor.localName === "textarea" ? !field.readOnly && field.value : editor.isContentEditable && editor.textContent;
  const whole = (typed || "").slice(0, LONGEST_DRAFT);
  const quote = whole && editor.querySelector("blockquote")?.textContent;
  return [whole, quote ? whole.replace(quote.slice(0, LONGEST_DRAFT), "") : whole.replace(QUOTED, "")];
}

/** @param {Element} editor */
function following(editor) {
  const found = [];
  /** @type {Element | null} */
  let box = editor;
  for (let level = 0; box && level < NEARBY_LEVELS; level++, box = box.parentElement) {
    let next = box.nextElementSibling;
    for (let place = 0; next && place < NEARBY_SIBLINGS; place++, next = next.nextElementSibling) found.push(next);
  }
  return found;
}

/**
 * Markup and spacing differ between a draft and its preview, so only letters and digits are compared.
 * @param {Element} other
 * @param {string} whole
 * @param {string} own
 */
function repeats(other, whole, own) {
  const words = wordsIn(other.textContent.slice(0, LONGEST_COMPARED));
  const letters = words.join("");
  const start = letters.indexOf(whole.slice(0, OPENING));
  if (start < 0 || start > LONGEST_LABEL || !letters.includes(own.slice(0, OPENING))) return false;
  const foreign = words.filter((word) => !whole.includes(word) && !LABELS.includes(word));
  return foreign.join("").length <= 0.2 * letters.length;
}
