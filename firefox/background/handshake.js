// Opens a socket to the companion. Until the companion has proved itself, it gets a nonce and a public key.

import { isFirefox } from "../api.js";
import { UNPROVEN } from "../core/messages.js";
import { SUBPROTOCOL, publicHex, randomHex, spokenBy } from "../core/proofs.js";

/** @import { Challenge } from "../core/messages.js" */
/** @import { Prover } from "../core/proofs.js" */

const HANDSHAKE_MILLISECONDS = 10_000;

/**
 * "refused" comes only from a companion that has proved itself.
 * @typedef {{socket: WebSocket, companionKey: string} | {failed: "offline" | "proof_failed" | "refused"}} Outcome
 */

/**
 * @param {{mode: "pair" | "resume", port: number, keys: CryptoKeyPair, prover: Prover, trusted: boolean}} attempt
 * @param {(socket: WebSocket) => void} adopt Called in the task of the welcome, so that no later message is missed.
 * @returns {Promise<Outcome>}
 */
export async function shakeHands({ mode, port, keys, prover, trusted }, adopt) {
  const browserKey = await publicHex(keys);
  const browserNonce = randomHex(32);
  // Firefox delays sockets to a path that has failed before, so each attempt takes a fresh one.
  const socket = new WebSocket(`ws://127.0.0.1:${port}/${randomHex(4)}`, SUBPROTOCOL);
  /** @type {PromiseWithResolvers<Outcome>} */
  const outcome = Promise.withResolvers();
  /** @type {string | null} */
  let provenKey = null;

  /** @param {"offline" | "proof_failed" | "refused"} failed */
  function fail(failed) {
    socket.onmessage = socket.onclose = null;
    socket.close(failed === "proof_failed" ? UNPROVEN : 1000);
    outcome.resolve({ failed });
  }

  /** @param {string} text */
  async function answerChallenge(text) {
    const { key, nonce, proof } = /** @type {Challenge} */ (JSON.parse(text));
    const transcript = { mode, port, browserKey, browserNonce, companionKey: key, companionNonce: nonce };
    if (!(await prover.verify(spokenBy("companion", transcript), proof))) return fail("proof_failed");
    const ours = await prover.prove(spokenBy("browser", transcript));
    if (socket.readyState !== WebSocket.OPEN) return;
    provenKey = key;
    socket.onmessage = () => {
      socket.onmessage = socket.onclose = null;
      adopt(socket);
      outcome.resolve({ socket, companionKey: key });
    };
    const name = isFirefox() ? "Firefox" : "Chromium";
    socket.send(JSON.stringify({ type: "proof", proof: ours, name, trusted }));
  }

  socket.onopen = () => socket.send(JSON.stringify({ type: "hello", mode, key: browserKey, nonce: browserNonce }));
  socket.onmessage = ({ data }) => {
    socket.onmessage = null;
    answerChallenge(data).catch(() => fail("proof_failed"));
  };
  socket.onclose = ({ code }) => fail(code !== UNPROVEN ? "offline" : provenKey ? "refused" : "proof_failed");
  const timer = setTimeout(() => fail("offline"), HANDSHAKE_MILLISECONDS);
  return outcome.promise.finally(() => clearTimeout(timer));
}
