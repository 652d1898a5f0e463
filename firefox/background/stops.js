// Pause, Revoke and Disconnect. Each takes hold here first, so it holds with the companion off.

import { Failure } from "../core/failure.js";
import { cancelCaptures } from "./captures.js";
import { connect, deliverRevokes } from "./link.js";
import { endAllShares } from "./shares.js";
import { live, save, saved } from "./state.js";

export async function pause() {
  // First, so that a running call is told "paused" and not "not_shared".
  const storing = save({ paused: true });
  endAllShares();
  cancelCaptures();
  await storing;
}

export const resume = () => save({ paused: false });

/** @param {{connection: string}} args */
export const revoke = ({ connection }) => deliver(save({ revokes: [...saved.revokes, connection] }));

export function disconnect() {
  const storing = save({ disconnected: true, revokes: [null] });
  endAllShares();
  return deliver(storing);
}

export async function reconnect() {
  if (live.link !== "connected") live.link = "connecting";
  await save({ disconnected: false });
  await Promise.all([connect(), deliverRevokes()]);
}

/** @param {Promise<void>} storing */
async function deliver(storing) {
  const [delivered] = await Promise.all([deliverRevokes(), storing]);
  if (!delivered && live.link === "connected") throw new Failure("not_saved");
}
