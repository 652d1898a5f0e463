// "Pair", "Rotate key" and "Forget this browser".

import { Failure, within } from "../core/failure.js";
import { newKeys, parseToken, publicHex, tokenProver } from "../core/proofs.js";
import { shakeHands } from "./handshake.js";
import { dropPairing, keepKeys } from "./identity.js";
import { storeKeys } from "./keys.js";
import { adopt, order, sayFarewell } from "./link.js";
import { endAllShares } from "./shares.js";
import { live, save } from "./state.js";

const FAREWELL_MILLISECONDS = 3_000;

/** Each of these writes the key store, so they take turns. */
const inTurn = (/** @type {() => Promise<void>} */ task) => navigator.locks.request("pairing", task);

/** @param {{token: string, trusted: boolean}} args */
export const pair = ({ token, trusted: wantsTrust }) =>
  inTurn(async () => {
    if (live.pairing) throw new Failure("already_paired");
    const parsed = parseToken(token);
    if (!parsed) throw new Failure("bad_token");
    const { port, secret } = parsed;
    const keys = await newKeys();
    const trusted = wantsTrust && (await storeKeys([keys]).then(Boolean, () => false));
    const pairing = { port, companionKey: "", keys: [keys], trusted, keyNotStored: wantsTrust && !trusted };

    const prover = await tokenProver(secret);
    const outcome = await shakeHands({ mode: "pair", port, keys, prover, trusted }, (socket) => {
      live.pairing = pairing;
      adopt(socket);
    });
    if ("failed" in outcome) throw new Failure(outcome.failed === "offline" ? "companion_off" : "token_refused");
    const { companionKey } = Object.assign(pairing, { companionKey: outcome.companionKey });
    await save({ pairing: trusted ? { port, companionKey } : null, revokes: [], disconnected: false });
  });

export const rotateKey = () =>
  inTurn(async () => {
    if (!live.pairing || live.link !== "connected") throw new Failure("companion_off");
    const next = await newKeys();
    // Both keys are kept until the companion confirms, so that a lost reply cannot lock us out.
    await keepKeys([...live.pairing.keys, next]).catch(() => Promise.reject(new Failure("key_not_stored")));
    await order({ name: "rotate_key", key: await publicHex(next) });
    await keepKeys([next]);
  });

export function forget() {
  endAllShares();
  return inTurn(async () => {
    // If the companion cannot be told, its half stays until `tabgrant unpair`, and is useless without ours.
    await within(FAREWELL_MILLISECONDS, "companion_off", sayFarewell()).catch(() => {});
    await dropPairing();
  });
}
