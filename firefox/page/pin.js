// Pins one document at one address, and says for good when the tab has moved on from it.

import { isShowing } from "./reader.js";

const SLICE_MILLISECONDS = 8;

/** @param {string} href */
const withoutFragment = (href) => href.split("#", 1)[0];

/** @param {() => void} onMoved Called once. */
export function pinDocument(onMoved) {
  const href = location.href;
  const root = document.documentElement;
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {WeakSet<Element>} */
  const showing = new WeakSet();
  /** @type {EventTarget | undefined} */
  const navigation = /** @type {any} */ (window).navigation;
  let seen = { href, entries: history.length };

  /**
   * Mail and chat sites navigate by fragment, so only a jump to what was already showing is no navigation.
   * @param {string} url
   */
  function isSamePage(url) {
    if (url === href) return true;
    if (withoutFragment(url) !== withoutFragment(href)) return false;
    const name = new URL(url).hash.slice(1);
    if (name === "" || name === "top") return new URL(href).hash === "";
    // The browser's own decoding of a fragment, which unlike decodeURIComponent never throws.
    const decoded = new URLSearchParams(`n=${name.replace(/[+&]/g, encodeURIComponent)}`).get("n") ?? name;
    const target = document.getElementById(decoded) ?? document.getElementsByName(decoded)[0];
    return Boolean(target) && showing.has(target);
  }

  /** Firefox 140 has no Navigation API. There, a longer history shows a push, unless a frame may have caused it. */
  function pushedSameAddress() {
    const before = seen;
    seen = { href: location.href, entries: history.length };
    return !navigation && window.length === 0 && seen.href === before.href && seen.entries !== before.entries;
  }

  function moved() {
    if (signal.aborted) return;
    listening.abort();
    onMoved();
  }

  /** @param {string} [visited] An address that the tab had, perhaps only for a moment. */
  function holds(visited = location.href) {
    const same = document.documentElement === root && isSamePage(visited) && isSamePage(location.href);
    if (!same || pushedSameAddress()) moved();
    return !signal.aborted;
  }

  function noteAnchors() {
    const anchors = document.querySelectorAll("[id], a[name]").values();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      const until = performance.now() + SLICE_MILLISECONDS;
      while (holds() && location.href === href) {
        const next = anchors.next();
        if (next.done) break;
        if (isShowing(next.value)) showing.add(next.value);
        if (performance.now() > until) return port2.postMessage(null);
      }
      port1.close();
    };
    port2.postMessage(null);
  }

  window.addEventListener("pagehide", moved, { signal, capture: true });
  window.addEventListener("hashchange", (event) => holds(event.newURL), { signal, capture: true });
  // Back between two entries with one address shows nowhere else without the Navigation API.
  const onPopState = () => (location.href === seen.href && !navigation ? moved() : holds());
  window.addEventListener("popstate", onPopState, { signal, capture: true });
  navigation?.addEventListener(
    "currententrychange",
    (/** @type {any} */ event) => {
      const isNewEntry = event.navigationType === "push" || event.navigationType === "traverse";
      if (isNewEntry && event.from.url === location.href) moved();
      else holds();
    },
    { signal },
  );
  const rootWatcher = new MutationObserver(() => holds());
  rootWatcher.observe(document, { childList: true });
  signal.addEventListener("abort", () => rootWatcher.disconnect());

  return { href, holds, noteAnchors, signal, release: () => listening.abort() };
}
