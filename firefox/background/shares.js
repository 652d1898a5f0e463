// The grants that are in force, by tab. They live in memory alone, so a restart ends them all.

import { api } from "../api.js";
import { Failure } from "../core/failure.js";
import { hostPattern, parseOrigin, webOrigin } from "../core/origins.js";
import { Term } from "../core/term.js";
import { PagePort } from "./page-port.js";
import { Share } from "./share.js";
import { changed, connections, live, save, saved } from "./state.js";

/** @import { ShareChoice } from "../core/types.js" */

const MOST_SHARES = 50;
const PROMPT_MILLISECONDS = 120_000;
const JUST_ENDED_MILLISECONDS = 5 * 60_000;

/** @type {Map<number, Share>} */
export const shares = new Map();
/** @type {Map<number, number>} When navigation last ended a tab's share. */
const leftAt = new Map();
/** @type {{choice: ShareChoice, origins: string[], until: number} | null} A site grant that awaits the browser's prompt. */
let intent = null;
/** @type {Map<number, ShareChoice>} Shares that wait for a busy page. A stop, or a newer choice, voids one. */
const starting = new Map();

const clocks = () => ({ wall: Date.now(), steady: performance.now() });

/** @param {string} handle */
export const shareOf = (handle) => [...shares.values()].find((share) => share.handle === handle);

/** @param {number} tabId */
export const endedByNavigation = (tabId) => Date.now() - (leftAt.get(tabId) ?? 0) < JUST_ENDED_MILLISECONDS;

/**
 * The companion's own pages show sign-in codes, which no client may read.
 * @param {string | null} origin
 */
export const isCompanion = (origin) => live.overview?.origins.includes(origin ?? "") ?? false;

/** @param {ShareChoice} choice */
export const sharePage = (choice) => start(choice, "page", [choice.origin]);

/** @param {ShareChoice & {origins: string[]}} choice */
export async function shareSite({ origins: typed, ...choice }) {
  refuseIfStopped();
  const origins = [choice.origin, ...typed].map(parseOrigin);
  if (!origins.every((origin) => origin !== null) || origins.some(isCompanion)) throw new Failure("bad_origin");
  intent = { choice, origins: [...new Set(origins)], until: Date.now() + PROMPT_MILLISECONDS };
  await startIntendedShare();
}

/** The permission prompt may close the popup, so a site grant is finished from here. */
export async function startIntendedShare() {
  const wanted = intent;
  if (!wanted || !(await isPermitted(wanted.origins)) || intent !== wanted) return;
  intent = null;
  if (Date.now() > wanted.until) throw new Failure("not_shared");
  await start(wanted.choice, "site", wanted.origins);
}

/** @param {{handle: string, minutes: number}} args */
export async function extend({ handle, minutes }) {
  endExpiredShares();
  const share = shareOf(handle);
  if (!share) throw new Failure("not_shared");
  share.term.extend(minutes);
  changed();
}

/**
 * Whether there was anything to stop.
 * @param {number} tabId
 */
export function stopSharing(tabId) {
  const share = shares.get(tabId);
  if (intent?.choice.tabId === tabId) intent = null;
  endShare(share);
  return starting.delete(tabId) || share !== undefined;
}

/** @param {Share | undefined} share */
function endShare(share) {
  if (!share || shares.get(share.tabId) !== share) return;
  shares.delete(share.tabId);
  share.end();
  setDiscardable(share.tabId, true);
  changed();
}

export function endAllShares() {
  starting.clear();
  intent = null;
  shares.forEach(endShare);
}

export function endExpiredShares() {
  for (const share of shares.values()) if (share.term.left() === 0) endShare(share);
}

export async function endUnpermittedShares() {
  for (const share of shares.values()) {
    if (share.kind === "site" && !(await isPermitted(share.origins))) endShare(share);
  }
}

/** @param {number} tabId */
export function tabClosed(tabId) {
  stopSharing(tabId);
  leftAt.delete(tabId);
}

/**
 * @param {ShareChoice} choice
 * @param {"page" | "site"} kind
 * @param {string[]} origins
 */
async function start(choice, kind, origins) {
  const { tabId, minutes, audience: only } = choice;
  refuseIfStopped();
  const term = new Term(minutes, clocks);
  let page;
  try {
    starting.set(tabId, choice);
    page = await PagePort.open(tabId, kind);
    if (starting.get(tabId) !== choice) return page.close();
    const isChosen = webOrigin(page.href) === choice.origin && !isCompanion(choice.origin);
    if (!isChosen || !choice.origin || page.type === "application/pdf") throw new Failure("cannot_share");
    if (shares.size >= MOST_SHARES && !shares.has(tabId)) throw new Failure("too_many_shares");
  } catch (error) {
    page?.close();
    throw error;
  } finally {
    if (starting.get(tabId) === choice) starting.delete(tabId);
  }

  endShare(shares.get(tabId));
  const audience = only ? [only] : connections().map(({ id }) => id);
  const share = new Share({ tabId, kind, origins, audience, term }, page, () => {
    if (shares.get(tabId) === share) leftAt.set(tabId, Date.now());
    endShare(share);
  });
  shares.set(tabId, share);
  leftAt.delete(tabId);
  setDiscardable(tabId, false);
  if (saved.hasShared) changed();
  else await save({ hasShared: true });
}

function refuseIfStopped() {
  if (saved.paused) throw new Failure("paused");
  if (!live.pairing || saved.disconnected) throw new Failure("companion_off");
}

/** @param {string[]} origins */
const isPermitted = (origins) => api.permissions.contains({ origins: origins.map(hostPattern) });

/**
 * @param {number} tabId
 * @param {boolean} autoDiscardable
 */
function setDiscardable(tabId, autoDiscardable) {
  api.tabs.update(tabId, { autoDiscardable }).catch(() => {}); // The tab may have closed.
}
