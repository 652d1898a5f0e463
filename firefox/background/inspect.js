// What the popup may learn about the tab that it was opened on.

import { api } from "../api.js";
import { Failure, within } from "../core/failure.js";
import { webOrigin } from "../core/origins.js";
import { randomHex } from "../core/proofs.js";
import { cleanUrl } from "../core/urls.js";
import { previews } from "./captures.js";
import { order } from "./link.js";
import { PagePort } from "./page-port.js";
import { endedByNavigation, isCompanion, shares } from "./shares.js";

/** @import { Preview, SignIn, TabReport } from "../core/types.js" */

const LOOK_MILLISECONDS = 1_500;

/**
 * @param {{tabId: number}} args
 * @returns {Promise<TabReport>}
 */
export async function inspectTab({ tabId }) {
  const { url = "", title = "" } = await api.tabs.get(tabId);
  const origin = webOrigin(url);
  const report = { title, origin, obstacle: null, signIn: null, endedByNavigation: endedByNavigation(tabId), frames: [] };
  if (url.startsWith("about:reader")) return { ...report, obstacle: "reader_view" };
  if (!origin) return { ...report, obstacle: url.startsWith("file:") ? "local_file" : "browser_page" };
  if (isCompanion(origin)) return { ...report, obstacle: "companion_page", signIn: await signInOn(tabId) };
  try {
    const look = withPage(tabId, async (page) =>
      page.type === "application/pdf" ? { obstacle: /** @type {const} */ ("pdf") } : { frames: await page.largeFrames() },
    );
    return { ...report, ...(await within(LOOK_MILLISECONDS, "page_busy", look)) };
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== "cannot_share") return report;
    return { ...report, obstacle: /\.pdf$/i.test(new URL(url).pathname) ? "pdf" : "unreadable" };
  }
}

/**
 * The companion turns blocks into Markdown, so a preview passes through it, under a handle that no client has.
 * @param {{tabId: number, view: "main" | "full"}} args
 * @returns {Promise<Preview>}
 */
export function preview({ tabId, view }) {
  return withPage(tabId, async (page) => {
    const handle = randomHex(16);
    previews.set(handle, page);
    try {
      return { title: page.title, url: cleanUrl(page.href), ...(await order({ name: "preview", handle, view })) };
    } finally {
      previews.delete(handle);
    }
  });
}

/**
 * @template T
 * @param {number} tabId
 * @param {(page: PagePort) => Promise<T>} use
 */
async function withPage(tabId, use) {
  const shared = shares.get(tabId)?.page;
  if (shared) return use(shared);
  const page = await PagePort.open(tabId, "look");
  return use(page).finally(() => page.close());
}

/**
 * The code is read from the page, never from its address: only the browser that began the sign-in is shown it.
 * @param {number} tabId
 * @returns {Promise<SignIn | null>}
 */
async function signInOn(tabId) {
  const func = /** @type {any} */ (() => [location.href, document.getElementById("sign-in-code")?.textContent]);
  try {
    const [{ result }] = await api.scripting.executeScript({ target: { tabId }, func });
    const [href, code] = result;
    const isWaitingPage = isCompanion(webOrigin(href)) && new URL(href).pathname.startsWith("/authorize");
    return isWaitingPage && code ? await order({ name: "look_up_sign_in", code }) : null;
  } catch {
    return null; // The sign-in has ended, or the tab has moved on.
  }
}
