// Reduces an element's class, id and label to a few fixed bits, so that the names stay in the page.

import { Hint } from "./blocks.js";

/** @type {[number, string][]} */
const VOCABULARY = [
  [Hint.NAVIGATION, "nav navbar navigation menu menus megamenu submenu breadcrumb breadcrumbs pagination pager toc skip"],
  [Hint.HEADER, "header masthead topbar"],
  [Hint.FOOTER, "footer copyright colophon"],
  [Hint.SIDEBAR, "sidebar aside rail"],
  [Hint.PROMOTION, "ad ads advert advertisement sponsored promo newsletter subscribe signup cta announcement"],
  [Hint.CONSENT, "cookie cookies consent gdpr"],
  [Hint.COMMENTS, "comments comment respond"],
  [Hint.RELATED, "related recommended recommendations similar popular trending"],
  [Hint.TOOLS, "share sharing social toolbar actions filter filters facet facets search login"],
  [Hint.BYLINE, "author byline meta tags signature"],
  [Hint.POPUP, "modal popup drawer dropdown tooltip offcanvas"],
  [Hint.CONTENT, "content article post entry main description"],
  [Hint.CHAT, "chat messaging conversation conversations"],
];

const HINT_OF_WORD = new Map(VOCABULARY.flatMap(([hint, words]) => words.split(" ").map((word) => [word, hint])));
// Utility classes and state flags mention furniture without being it: "has-sidebar", "tag-social", "pt-[--header]".
const NOT_A_NAME = /^(has|with|no|is|tag|category)[-_]|[[:(]/;

/** @param {string} names Separated by white space. */
export function hintsOf(names) {
  let hints = 0;
  for (const name of names.slice(0, 500).split(/\s+/)) {
    if (NOT_A_NAME.test(name)) continue;
    for (const word of name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []) hints |= HINT_OF_WORD.get(word.toLowerCase()) ?? 0;
  }
  return hints;
}
