// Reduces an element's class, id and label to a few fixed bits, so that the names stay in the page.

import { Hint } from "./blocks.js";

/** @type {[number, string][]} */
const VOCABULARY = [
  [
    Hint.NAVIGATION,
    "nav navbar navigation menu menus megamenu mega submenu subnav flyout breadcrumb breadcrumbs crumbs pagination paging pager toc skip topnav mainnav sidenav pagenav navbox sitemap",
  ],
  [Hint.HEADER, "header masthead topbar"],
  [Hint.FOOTER, "footer foot"],
  [Hint.SMALL_PRINT, "copyright colophon legal disclaimer"],
  [Hint.SIDEBAR, "sidebar aside rail"],
  [Hint.PROMOTION, "ad ads advert advertisement sponsored promo newsletter subscribe signup optin announcement"],
  [Hint.CONSENT, "cookie cookies consent gdpr"],
  [Hint.COMMENTS, "comments commentlist respond reviews review"],
  [Hint.RELATED, "related recommended recommendations recs recirc recirculation similar upsell crosssell"],
  [Hint.TOOLS, "share sharing social toolbar actions sort login cart feedback buttons tags reactions"],
  [Hint.FILTERS, "filter filters facet facets refinement refinements"],
  [Hint.BYLINE, "signature bio"],
  [Hint.AUTHOR, "author profile postprofile userinfo"],
  [Hint.POPUP, "modal popup drawer dropdown tooltip popover offcanvas lightbox minicart"],
  [Hint.CONTENT, "description details"],
  [Hint.CHAT, "chat messaging conversation conversations"],
];

const HINT_OF_WORD = new Map(VOCABULARY.flatMap(([hint, words]) => words.split(" ").map((word) => [word, hint])));
// Utility classes and state flags mention furniture without being it: "has-sidebar", "tag-social", "pt-[--header]".
// A "review-comment" is one post, not a section of reviews.
const NOT_A_NAME = /^(has|with|no|is|tag|category)[-_]|[[:(]|review[-_]comment/;
const FOR_SCREEN_READERS = /^(sr-only|visually-?hidden|screen-?reader(-text|-only)?)$/i;
// Generated names spell short words by chance: "row-3ad4f1".
const HASH = /[a-f]*\d[a-f\d]{3,}(?![a-z])/g;

/** @param {string} names Separated by white space. */
export function hintsOf(names) {
  let hints = 0;
  for (const name of names.slice(0, 500).split(/\s+/)) {
    if (NOT_A_NAME.test(name)) continue;
    if (FOR_SCREEN_READERS.test(name) && !names.includes("not-sr-only")) hints |= Hint.SPOKEN;
    for (const word of name.replace(HASH, " ").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []) hints |= HINT_OF_WORD.get(word.toLowerCase()) ?? 0;
  }
  return hints;
}
