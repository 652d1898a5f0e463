// This browser's pairing, as it is stored and dropped.

import { loadKeys, storeKeys } from "./keys.js";
import { endAllShares } from "./shares.js";
import { live, save, saved } from "./state.js";

export async function restorePairing() {
  // A key that the browser has lost, or will not open, leaves it unpaired. Its stops are kept, in case it opens later.
  const keys = saved.pairing ? await loadKeys().catch(() => []) : [];
  if (saved.pairing && keys.length) live.pairing = { ...saved.pairing, keys, trusted: true, keyNotStored: false };
  else if (!saved.pairing && saved.connections.length) await save({ connections: [], revokes: [], disconnected: false });
}

/** @param {CryptoKeyPair[]} keys */
export async function keepKeys(keys) {
  const { pairing } = live;
  if (pairing?.trusted) await storeKeys(keys);
  if (pairing) pairing.keys = keys;
}

export async function dropPairing() {
  const wasTrusted = live.pairing?.trusted;
  live.pairing = live.overview = null;
  endAllShares();
  await save({ pairing: null, connections: [], revokes: [], disconnected: false });
  if (wasTrusted) await storeKeys([]);
}
