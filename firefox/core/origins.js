// Exact origins, as site grants use them.

/**
 * The web origin of a URL, or null for any other scheme.
 * @param {string | undefined} href
 */
export function webOrigin(href) {
  const url = URL.parse(href ?? "");
  return url && (url.protocol === "https:" || url.protocol === "http:") ? url.origin : null;
}

/**
 * An origin from what a person types or pastes. Without a scheme it is https.
 * @param {string} text
 */
export function parseOrigin(text) {
  const typed = text.trim();
  const origin = webOrigin(typed.includes("://") ? typed : `https://${typed}`);
  // A wildcard would widen the host permission that is asked for.
  return origin && !/[*%]/.test(origin) ? origin : null;
}

/**
 * Firefox grants a pattern with a port but never honours it, so the port is enforced by us.
 * @param {string} origin
 */
export function hostPattern(origin) {
  const { protocol, hostname } = new URL(origin);
  return `${protocol}//${hostname}/*`;
}
