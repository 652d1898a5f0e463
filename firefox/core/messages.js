// What the companion sends over the link. `companion/link/messages.py` defines these, and a test compares the two.

/** @import { Connection, ErrorCode, HeldCall } from "./types.js" */

/**
 * @typedef {object} Challenge
 * @property {"challenge"} type
 * @property {string} key
 * @property {string} nonce
 * @property {string} proof
 */

/**
 * @typedef {object} Overview
 * @property {"overview"} type
 * @property {Connection[]} connections
 * @property {HeldCall[]} held
 * @property {string[]} origins
 * @property {string | null} public_url
 * @property {string} local_url
 */

/**
 * @typedef {object} Capture
 * @property {"capture"} type
 * @property {number} id
 * @property {string} handle
 * @property {number} document
 * @property {string | null} connection
 * @property {unknown} request
 */

/**
 * @typedef {object} Cancel
 * @property {"cancel"} type
 * @property {number} id
 */

/**
 * @typedef {object} Reply
 * @property {"reply"} type
 * @property {number} id
 * @property {unknown} value
 * @property {ErrorCode | null} error
 */

/** @typedef {Overview | Capture | Cancel | Reply | {type: "pong"}} FromCompanion */

/** The close code for a failed proof, or a browser that is no longer paired. */
export const UNPROVEN = 4001;
