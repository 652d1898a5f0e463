// Keeps the link up while this browser is paired, and the companion's copy of our state current.

import { Failure } from "../core/failure.js";
import { UNPROVEN } from "../core/messages.js";
import { keyProver } from "../core/proofs.js";
import { cancelCapture, cancelCaptures, serveCapture } from "./captures.js";
import { Channel } from "./channel.js";
import { shakeHands } from "./handshake.js";
import { dropPairing, keepKeys } from "./identity.js";
import { shares } from "./shares.js";
import { changed, connections, live, save, saved, watchers } from "./state.js";

/** @import { FromCompanion, Overview, Reply } from "../core/messages.js" */
/** @import { Pairing } from "./state.js" */

const FIRST_RETRY = 1_000;
const LONGEST_RETRY = 30_000;
// The companion holds a call for five seconds while it waits for us.
const LONGEST_RETRY_WHILE_SHARING = 3_000;

/** @type {Channel | null} */
let channel = null;
/** @type {Promise<void> | null} */
let dialling = null;
let isLeaving = false;
let retryAfter = FIRST_RETRY;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retry;
let pushed = "";

const isWanted = () => live.pairing !== null && (!saved.disconnected || saved.revokes.length > 0 || isLeaving);

/** Dials now, unless a fresh link is up or none is wanted. */
export async function connect() {
  if (channel && !channel.isFresh) channel.close();
  if (!live.pairing || channel || !isWanted()) return;
  clearTimeout(retry);
  await (dialling ??= dial(live.pairing).finally(() => (dialling = null)));
}

/** @param {Pairing} pairing */
async function dial(pairing) {
  for (const keys of pairing.keys) {
    const prover = await keyProver(keys, pairing.companionKey);
    const attempt = { port: pairing.port, trusted: pairing.trusted, keys, prover };
    const outcome = await shakeHands({ mode: "resume", ...attempt }, (socket) =>
      live.pairing === pairing ? adopt(socket) : socket.close(),
    );
    if (live.pairing !== pairing) return;
    if ("socket" in outcome) return pairing.keys.length > 1 ? keepKeys([keys]) : undefined;
    if (outcome.failed !== "refused") return lose(outcome.failed);
  }
  await dropPairing();
}

/** Asks the companion to forget this browser, dialling for that alone after a Disconnect. */
export async function sayFarewell() {
  isLeaving = true;
  await connect()
    .then(() => order({ name: "forget" }))
    .finally(() => (isLeaving = false));
}

/** A link that has missed a heartbeat is not yet given up, but is no longer called connected. */
export const isStale = () => channel !== null && !channel.isFresh;

/** @param {WebSocket} socket */
export function adopt(socket) {
  channel = new Channel(socket, receive, (code) => {
    channel = null;
    cancelCaptures();
    if (live.overview) live.overview.held = [];
    lose("offline");
    // Dialling again shows whether we were really unpaired, by a companion that proves itself.
    if (code === UNPROVEN) void connect();
  });
  pushed = "";
  retryAfter = FIRST_RETRY;
  const adopted = channel;
  // Stops made offline come before any grant.
  void deliverRevokes().finally(() => {
    if (channel !== adopted) return;
    live.link = "connected";
    changed();
  });
}

/** @param {{name: string} & Record<string, unknown>} wanted */
export async function order(wanted) {
  if (!channel) throw new Failure("companion_off");
  return channel.order(wanted);
}

/** A revocation stays stored until the companion has acknowledged it. False if one is left. */
export async function deliverRevokes() {
  try {
    for (const connection of saved.revokes) {
      await order({ name: "revoke", connection });
      await save({ connections: connections(), revokes: saved.revokes.filter((each) => each !== connection) });
    }
  } catch {
    return false;
  }
  return true;
}

/** @param {"offline" | "proof_failed"} status */
function lose(status) {
  live.link = status;
  changed();
  clearTimeout(retry);
  retry = setTimeout(connect, shares.size ? Math.min(retryAfter, LONGEST_RETRY_WHILE_SHARING) : retryAfter);
  retryAfter = Math.min(retryAfter * 2, LONGEST_RETRY);
}

/** @param {Exclude<FromCompanion, Reply>} message */
function receive(message) {
  const current = channel;
  if (message.type === "capture") void serveCapture(message).then((answer) => current?.send(answer));
  else if (message.type === "cancel") cancelCapture(message.id);
  else if (message.type === "overview") takeOverview(message);
}

/** @param {Overview} overview */
function takeOverview(overview) {
  live.overview = overview;
  if (JSON.stringify(overview.connections) === JSON.stringify(saved.connections)) changed();
  else save({ connections: overview.connections }).catch(console.error);
}

watchers.add(() => {
  if (!isWanted()) return channel?.close();
  if (!channel || live.link !== "connected") return;
  const state = { type: "state", paused: saved.paused, grants: [...shares.values()].map((share) => share.grant()) };
  const text = JSON.stringify(state);
  if (text !== pushed) channel.send(state);
  pushed = text;
});
