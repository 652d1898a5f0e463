// What the background tells the popup and the options page, and what they may ask of it.

/** @typedef {"list_tabs" | "read_page" | "find_in_page" | "bridge_status"} Tool */
/** @typedef {"allow" | "ask" | "block"} Policy */

/**
 * "offline": nothing answers on the link port. "proof_failed": something answers but cannot prove
 * that it is the paired companion. "disconnected": the person pressed Disconnect.
 * @typedef {"unpaired" | "connecting" | "connected" | "offline" | "proof_failed" | "disconnected"} LinkStatus
 */

/**
 * @typedef {object} Connection
 * @property {string} id
 * @property {string} name The client's own claim.
 * @property {string} callback The origin that its sign-in returned to.
 * @property {number} approved_at Seconds since the epoch.
 * @property {Record<Tool, Policy>} policies
 */

/**
 * A call that waits for "Allow once" or "Deny once".
 * @typedef {object} HeldCall
 * @property {string} id
 * @property {string} connection
 * @property {Tool} tool
 * @property {string[]} handles The shares it would cover.
 * @property {string | null} query
 * @property {string | null} view
 * @property {number} expires_at Seconds since the epoch.
 */

/**
 * @typedef {object} Grant
 * @property {string} handle
 * @property {"page" | "site"} kind
 * @property {string} title
 * @property {string} url Cleaned, as clients see it.
 * @property {string} origin The origin of the page now showing.
 * @property {string[]} origins The origins that the person approved.
 * @property {string[]} audience Connection ids.
 * @property {number} expires_at Seconds since the epoch.
 * @property {number} document Counts up on each navigation under a site grant.
 * @property {boolean} loading
 */

/**
 * @typedef {object} SignIn
 * @property {string} id
 * @property {string} code
 * @property {string} name The client's own claim.
 * @property {string} callback The callback's origin.
 * @property {string | null} known_client Whose callback this is, when it is a known client's.
 * @property {boolean} local The callback leads to a program on the computer that signs in.
 */

/**
 * @typedef {object} ActivityEntry
 * @property {number} at Seconds since the epoch.
 * @property {string} client
 * @property {Tool} tool
 * @property {string} outcome "ok", "cancelled", or a refusal's code.
 * @property {number} characters
 * @property {number} pages
 * @property {string[]} titles Of the pages that are still shared.
 * @property {string | null} query While those pages are still shared.
 */

/**
 * @typedef {object} Preview
 * @property {string} title
 * @property {string} url
 * @property {string} text
 * @property {boolean} more The text continues past the most that one call can return.
 * @property {{kind: string, name?: string, section?: string}[]} omitted
 */

/**
 * Pushed over a port named "view" when it opens and after each change.
 * @typedef {object} View
 * @property {LinkStatus} link
 * @property {boolean} paused
 * @property {{port: number, trusted: boolean, keyNotStored: boolean} | null} pairing
 * @property {string | null} publicUrl The connector URL for hosted clients.
 * @property {string | null} localUrl The connector URL for clients on this computer.
 * @property {Connection[]} connections The last known list while offline, so that Revoke works.
 * @property {HeldCall[]} held
 * @property {(Grant & {tabId: number})[]} shares
 * @property {boolean} hasShared Whether this browser has ever shared a page.
 */

/**
 * @typedef {object} TabReport
 * @property {string} title
 * @property {string | null} origin
 * @property {"pdf" | "reader_view" | "browser_page" | "local_file" | "companion_page" | "unreadable" | null} obstacle
 * @property {SignIn | null} signIn Set on the companion's own waiting page.
 * @property {boolean} endedByNavigation Navigation has just ended this tab's share.
 * @property {{host: string, url: string}[]} frames Large other-site frames.
 */

/**
 * @typedef {object} ShareChoice
 * @property {number} tabId
 * @property {string} origin The one that the person saw. If the tab has left it, nothing is shared.
 * @property {number} minutes
 * @property {string | null} audience Null is every present connection.
 */

/**
 * Sent as `runtime.sendMessage({command, args})`, and answered with an `Answer`.
 * @typedef {object} Commands
 * @property {(args: {token: string, trusted: boolean}) => Promise<void>} pair
 * @property {() => Promise<void>} rotateKey
 * @property {() => Promise<void>} forget
 * @property {(args: {tabId: number}) => Promise<TabReport>} inspectTab
 * @property {(args: ShareChoice) => Promise<void>} sharePage
 * @property {(args: ShareChoice & {origins: string[]}) => Promise<void>} shareSite Send it, without
 *   waiting, just before `permissions.request`: the share starts once the hosts are permitted.
 * @property {(args: {handle: string, minutes: number}) => Promise<void>} extend Adds minutes, to at most 60 from now.
 * @property {(args: {handle: string}) => Promise<void>} stopSharing
 * @property {(args: {tabId: number, view: "main" | "full"}) => Promise<Preview>} preview
 * @property {(args: {code: string}) => Promise<SignIn>} lookUpSignIn
 * @property {(args: {id: string, policy: "allow" | "ask", includeShared: boolean}) => Promise<void>} approveSignIn
 * @property {(args: {id: string}) => Promise<void>} denySignIn
 * @property {(args: {id: string, allow: boolean}) => Promise<void>} answerCall
 * @property {(args: {connection: string, tool: Tool, policy: Policy}) => Promise<void>} setPolicy
 * @property {(args: {connection: string}) => Promise<void>} revoke
 * @property {() => Promise<void>} pause
 * @property {() => Promise<void>} resume
 * @property {() => Promise<void>} disconnect
 * @property {() => Promise<void>} reconnect
 * @property {() => Promise<ActivityEntry[]>} activity Newest first.
 * @property {() => Promise<void>} clearActivity
 */

/**
 * Each has a sentence in `_locales`, under `error_<code>`.
 * @typedef {"bad_token" | "token_refused" | "already_paired" | "companion_off" | "paused" | "cannot_share"
 *   | "too_many_shares" | "bad_minutes" | "bad_origin" | "not_shared" | "page_busy" | "unknown_code"
 *   | "too_many_guesses" | "gone" | "key_not_stored" | "not_saved" | "unexpected"} ErrorCode
 */

/** @typedef {{value?: unknown, error?: ErrorCode}} Answer */

export {};
