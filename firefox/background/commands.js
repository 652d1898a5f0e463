// Everything that the popup and the options page can ask for. Nothing else may call these.

import { api } from "../api.js";
import { Failure } from "../core/failure.js";
import { inspectTab, preview } from "./inspect.js";
import { order } from "./link.js";
import { forget, pair, rotateKey } from "./pairing.js";
import { extend, shareOf, sharePage, shareSite, shares, stopSharing } from "./shares.js";
import { changed } from "./state.js";
import { disconnect, pause, reconnect, resume, revoke } from "./stops.js";

/** @import { Answer, Commands } from "../core/types.js" */

const OWN_PAGES = ["popup/popup.html", "options/options.html"].map((path) => api.runtime.getURL(path));

/** @type {Commands} */
const commands = {
  pair,
  rotateKey,
  forget,
  inspectTab,
  sharePage,
  shareSite,
  extend,
  async stopSharing({ handle }) {
    const share = shareOf(handle);
    if (share) stopSharing(share.tabId);
  },
  preview,
  lookUpSignIn: ({ code }) => order({ name: "look_up_sign_in", code: code.slice(0, 100).toWellFormed() }),
  async approveSignIn({ id, policy, includeShared }) {
    const included = includeShared ? [...shares.values()] : [];
    const connection = await order({ name: "approve_sign_in", id, policy });
    for (const share of included) share.audience.push(connection);
    changed();
  },
  denySignIn: ({ id }) => order({ name: "deny_sign_in", id }),
  answerCall: ({ id, allow }) => order({ name: "answer_call", id, allow }),
  setPolicy: ({ connection, tool, policy }) => order({ name: "set_policy", connection, tool, policy }),
  revoke,
  pause,
  resume,
  disconnect,
  reconnect,
  activity: () => order({ name: "activity" }),
  clearActivity: () => order({ name: "clear_activity" }),
};

/**
 * A content script's messages carry our id too, but the address of its page.
 * @param {browser.runtime.MessageSender | undefined} sender
 */
export const isOwnPage = (sender) =>
  sender?.id === api.runtime.id && OWN_PAGES.includes(sender.url?.split(/[?#]/)[0] ?? "");

/**
 * @param {{command: keyof Commands, args: any}} message
 * @returns {Promise<Answer>}
 */
export async function obey({ command, args }) {
  try {
    return { value: await commands[command](args) };
  } catch (error) {
    if (error instanceof Failure) return { error: error.code };
    console.error(error);
    return { error: "unexpected" };
  }
}
