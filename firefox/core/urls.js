// A URL keeps what says which page it is, and loses whatever could sign someone in or follow them.

const LONGEST_URL = 1000;
const LONGEST_VALUE = 100;
const REDACTED = "REDACTED";

const TRACKER =
  /^(utm|mc|pk|mtm|hsa?|ga|gl|gad|vero|oly|trk|pd|pf|mkt|sc|aff)_|^_|cl[ik]?[ck]?id$|^(trk|track|ref$|refid|referr?|ebp$|lipi|licu|midsig|eid$|igsh|si$|spm$|ved$|ei$|usg$|[gw]braid|srsltid|cmpid|campaign|affiliate|source$|src$|gh_src|tk$|rcm$)/i;
const SECRET_PART = /token|secret|passw|session|sessid|signature|credential|apikey|csrf|xsrf|nonce|saml|oauth|jwt|e-?mail/i;
const SECRET_WORD =
  /^(auth|authorization|key|sig|sid|sess|code|state|otp|pin|pwd?|pass|passcode|hash|hmac|mac|ticket|tok|invite|magic|reset|verify|verifier|verification|challenge|assertion|bearer|access|login|phone|ssn)$/;
const NAMES_AN_ID = /^(v|jk|vjk|list|asin|sku)$|id$/i;
const LEADS_TO_SECRET =
  /^(.*[-_])?(tokens?|reset|verify|verification|confirm(ation)?|activate|magic|invit(e|es|ation|ations)|unsubscribe|sessions?|auth|otp|secrets?|keys?|password|login|signin)([-_].*)?$/i;
const REDIRECT = /^(q|u|url|target|dest|destination)=(https?(?::|%3A).*)/i;
const WORDLIKE = /^\d*([a-z]+|[A-Z]+|[A-Z]{0,5}[a-z]{2,}([A-Z][a-z]{2,})*|[a-z]?[A-Z][a-z]+)?\d*$/;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const EMAIL = /[^\s@/]@[^\s@/]+\.[a-z]{2}/i;

/**
 * Returns "" for anything but a web, mail or telephone address.
 * @param {string} href
 * @returns {string}
 */
export function cleanUrl(href) {
  const url = URL.parse(href);
  if (url?.protocol === "mailto:" || url?.protocol === "tel:") return (url.protocol + url.pathname).slice(0, LONGEST_VALUE);
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return "";
  const page = url.origin + cleanPath(url.pathname.slice(0, LONGEST_URL));
  const parameters = url.search.slice(1).split(/[&;]/);
  const query = parameters.flatMap((each) => (isHarmless(each) ? each : cleanTarget(each))).join("&");
  return query && page.length + query.length < LONGEST_URL ? `${page}?${query}` : page;
}

/** @param {string} path */
function cleanPath(path) {
  const segments = path.split("/").map((segment) => segment.split(";")[0]);
  return segments
    .map((segment, index) => {
      const text = decode(segment);
      const announced = LEADS_TO_SECRET.test(segments[index - 1] ?? "") && !/^[a-z._-]{0,24}\d?$/.test(text);
      const assigned = text.includes("=") && namesSecret(text.split("=")[0]);
      return announced || assigned || looksSecret(text, 20) ? REDACTED : segment;
    })
    .join("/");
}

/** @param {string} parameter As written in the query, "name=value". */
function isHarmless(parameter) {
  if (!parameter || parameter.length > 6 * LONGEST_VALUE) return false;
  const [name, ...rest] = decode(parameter.replaceAll("+", " ")).split("=");
  const value = rest.join("=");
  // A value that holds an address or a query of its own can hold that one's secrets.
  if (value.length > LONGEST_VALUE || /[=?{#]|:\/\/|%[\da-f]{2}/i.test(value)) return false;
  if (TRACKER.test(name) || namesSecret(name) || looksSecret(name, 16)) return false;
  return !looksSecret(value, NAMES_AN_ID.test(name) ? 20 : 12);
}

/**
 * Mail and social sites send links through a redirect of their own, which says nothing without its target.
 * @param {string} parameter
 */
function cleanTarget(parameter) {
  const [, name, target] = parameter.slice(0, 3 * LONGEST_URL).match(REDIRECT) ?? [];
  // Without the target's query, which may be this one's own and so on.
  const page = target && cleanUrl(decode(target).split("?")[0]);
  return page ? [`${name}=${encodeURIComponent(page).replace(/%2F/g, "/").replace("%3A", ":")}`] : [];
}

/** @param {string} name */
function namesSecret(name) {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
  return SECRET_PART.test(name) || words.some((word) => SECRET_WORD.test(word));
}

/**
 * Slugs are words and numbers between separators; keys switch between letters, cases and digits.
 * @param {string} text
 * @param {number} shortest The length from which a random-looking string counts as a secret.
 */
function looksSecret(text, shortest) {
  if (UUID.test(text) || EMAIL.test(text) || /eyJ[\w-]{8}/.test(text)) return true;
  return (text.match(/[\w+~-]+/g) ?? []).some((run) => {
    if (run.length < shortest) return false;
    const words = run.split(/[-_+~]/);
    if (words.some((word) => word.length >= 32 || (word.length >= 20 && /\d/.test(word)))) return true;
    const jumbled = words.filter((word) => !WORDLIKE.test(word));
    return jumbled.join("-").length >= Math.min(shortest - 4, run.length * 0.45);
  });
}

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
