// Pairing tokens, and the proofs of the handshake. `companion/link/proofs.py` is the other end.

export const SUBPROTOCOL = "tabgrant.v1";

const CURVE = { name: "ECDSA", namedCurve: "P-256" };
const ECDSA = { name: "ECDSA", hash: "SHA-256" };

/**
 * @typedef {object} Transcript
 * @property {"pair" | "resume"} mode
 * @property {number} port
 * @property {string} browserKey
 * @property {string} browserNonce
 * @property {string} companionKey
 * @property {string} companionNonce
 */

/**
 * How one handshake proves each end.
 * @typedef {object} Prover
 * @property {(message: BufferSource) => Promise<string>} prove
 * @property {(message: BufferSource, proof: string) => Promise<boolean>} verify
 */

/** @param {ArrayBuffer | Uint8Array} bytes */
const toHex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** @param {number} bytes */
export const randomHex = (bytes) => toHex(crypto.getRandomValues(new Uint8Array(bytes)));

export const newKeys = () => crypto.subtle.generateKey(CURVE, false, ["sign", "verify"]);

/** @param {CryptoKeyPair} keys */
export const publicHex = async (keys) => toHex(await crypto.subtle.exportKey("raw", keys.publicKey));

/**
 * Terminals wrap lines and people paste quotes, so white space, quotes and case are ignored.
 * @param {string} text
 */
export function parseToken(text) {
  const match = /^tg1-(\d{1,5})-([0-9a-f]{48})$/.exec(text.replace(/[\s"'`]/g, "").toLowerCase());
  const port = Number(match?.[1]);
  return match && port >= 1 && port <= 65535 ? { port, secret: fromHex(match[2]) } : null;
}

/**
 * The nonces stop a replay, the role a reflection, and the port a relay.
 * @param {"browser" | "companion"} role
 * @param {Transcript} transcript
 */
export function spokenBy(role, { mode, port, browserKey, companionKey, browserNonce, companionNonce }) {
  const parts = [SUBPROTOCOL, role, mode, port, browserKey, companionKey, browserNonce, companionNonce];
  return new TextEncoder().encode(parts.join(" "));
}

/**
 * @param {BufferSource} secret The pairing token's random bytes.
 * @returns {Promise<Prover>}
 */
export async function tokenProver(secret) {
  const hashed = await crypto.subtle.digest("SHA-256", secret);
  const key = await crypto.subtle.importKey("raw", hashed, { name: "HMAC", hash: "SHA-256" }, false, ["sign", "verify"]);
  return {
    prove: async (message) => toHex(await crypto.subtle.sign("HMAC", key, message)),
    verify: (message, proof) => crypto.subtle.verify("HMAC", key, fromHex(proof), message),
  };
}

/**
 * @param {CryptoKeyPair} keys
 * @param {string} companionKey The key that the companion proved at pairing.
 * @returns {Promise<Prover>}
 */
export async function keyProver(keys, companionKey) {
  const theirs = await crypto.subtle.importKey("raw", fromHex(companionKey), CURVE, false, ["verify"]);
  return {
    prove: async (message) => toHex(await crypto.subtle.sign(ECDSA, keys.privateKey, message)),
    verify: (message, proof) => crypto.subtle.verify(ECDSA, theirs, fromHex(proof), message),
  };
}
