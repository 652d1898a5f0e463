// The background's state. `saved` outlives it; `live` does not. Titles, addresses and page text are never saved.

import { api } from "../api.js";
import { Failure } from "../core/failure.js";

/** @import { Connection, LinkStatus } from "../core/types.js" */
/** @import { Overview } from "../core/messages.js" */

// Written beside the data, for the first version that has to migrate it.
const FORMAT = 1;

export const saved = {
  /** @type {{port: number, companionKey: string} | null} A trusted pairing. Its key is in IndexedDB. */
  pairing: null,
  paused: false,
  disconnected: false,
  /** @type {(string | null)[]} Connections revoked here but not yet at the companion. Null is all of them. */
  revokes: [],
  /** @type {Connection[]} As the companion last listed them. */
  connections: [],
  hasShared: false,
};

/**
 * @typedef {object} Pairing
 * @property {number} port
 * @property {string} companionKey
 * @property {CryptoKeyPair[]} keys The key in use, then its successor while a rotation is unconfirmed.
 * @property {boolean} trusted
 * @property {boolean} keyNotStored
 */

export const live = {
  /** @type {Pairing | null} */
  pairing: null,
  /** @type {Exclude<LinkStatus, "unpaired" | "disconnected">} */
  link: "connecting",
  /** @type {Overview | null} */
  overview: null,
};

/** @type {Set<() => void>} */
export const watchers = new Set();

export function changed() {
  for (const watcher of watchers) watcher();
}

export async function load() {
  Object.assign(saved, await api.storage.local.get());
}

/**
 * Takes effect at once, whether or not it can be stored.
 * @param {Partial<typeof saved>} change
 */
export async function save(change) {
  Object.assign(saved, change);
  const storing = api.storage.local.set({ format: FORMAT, ...change });
  changed();
  await storing.catch(() => Promise.reject(new Failure("not_saved")));
}

export function connections() {
  const { revokes } = saved;
  return revokes.includes(null) ? [] : saved.connections.filter(({ id }) => !revokes.includes(id));
}

/** @returns {LinkStatus} */
export function linkStatus() {
  if (!live.pairing) return "unpaired";
  return saved.disconnected ? "disconnected" : live.link;
}
