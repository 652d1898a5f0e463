// Keeps each open popup and options page current.

import { connect, isStale } from "./link.js";
import { endExpiredShares, shares } from "./shares.js";
import { connections, linkStatus, live, saved, watchers } from "./state.js";

/** @import { View } from "../core/types.js" */

/** @returns {View} */
function view() {
  const { pairing, overview } = live;
  return {
    link: isStale() ? "connecting" : linkStatus(),
    paused: saved.paused,
    pairing: pairing && { port: pairing.port, trusted: pairing.trusted, keyNotStored: pairing.keyNotStored },
    publicUrl: overview?.public_url ?? null,
    localUrl: overview?.local_url ?? null,
    connections: connections(),
    held: overview?.held ?? [],
    shares: [...shares.values()].map((share) => ({ ...share.grant(), tabId: share.tabId })),
    hasShared: saved.hasShared,
  };
}

/**
 * @param {browser.runtime.Port} port
 * @param {Promise<void>} ready
 */
export async function serveView(port, ready) {
  const push = () => port.postMessage(view());
  let isOpen = true;
  port.onDisconnect.addListener(() => {
    isOpen = false;
    watchers.delete(push);
  });
  await ready;
  if (!isOpen) return;
  endExpiredShares();
  void connect();
  watchers.add(push);
  push();
}
