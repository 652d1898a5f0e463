// One grant: a tab, the document that it shows, and who may read it until when.

import { api, isFirefox } from "../api.js";
import { within } from "../core/failure.js";
import { webOrigin } from "../core/origins.js";
import { randomHex } from "../core/proofs.js";
import { cleanUrl } from "../core/urls.js";
import { PagePort } from "./page-port.js";
import { changed, connections } from "./state.js";

/** @import { Term } from "../core/term.js" */
/** @import { Grant } from "../core/types.js" */

const ANSWER_MILLISECONDS = 1_000;
const SETTLE_MILLISECONDS = 300;
// A tab whose address we may not see has left the permitted hosts. But Firefox also withholds a permitted
// address while a load commits: for a moment, whatever status it reports, and for at most one status event.
const UNSEEN_MILLISECONDS = 2_000;
const UNSEEN_EVENTS = isFirefox() ? 1 : 0;

const pause = (/** @type {number} */ milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Share {
  handle = randomHex(5);
  document = 0;
  /** @type {PagePort | null} Null under a site grant while the tab is between pages, or on one that cannot be read. */
  page = null;
  #href = "";
  #expiresAt;
  #loading = false;
  #unseenEvents = 0;
  #ended = false;
  #following = false;
  #followAgain = false;
  #onLeft;

  /**
   * @param {{tabId: number, kind: "page" | "site", origins: string[], audience: string[], term: Term}} choice
   * @param {PagePort} page
   * @param {() => void} onLeft Called when the tab has left what was granted.
   */
  constructor({ tabId, kind, origins, audience, term }, page, onLeft) {
    this.tabId = tabId;
    this.kind = kind;
    this.origins = origins;
    this.audience = audience;
    this.term = term;
    this.#expiresAt = term.expiresAt();
    this.#onLeft = onLeft;
    this.#attach(page);
  }

  /** @returns {Grant} */
  grant() {
    // The moment drifts by a millisecond from call to call, which must not count as a change.
    if (Math.abs(this.term.expiresAt() - this.#expiresAt) > 1) this.#expiresAt = this.term.expiresAt();
    return {
      handle: this.handle,
      kind: this.kind,
      title: String(this.page?.title ?? "").toWellFormed(),
      url: cleanUrl(this.#href),
      origin: webOrigin(this.#href) ?? "",
      origins: this.origins,
      audience: connections()
        .map(({ id }) => id)
        .filter((id) => this.audience.includes(id)),
      expires_at: this.#expiresAt,
      document: this.document,
      loading: this.#loading,
    };
  }

  /**
   * @param {string} connection
   * @param {number} document
   */
  covers(connection, document) {
    const isListed = this.audience.includes(connection) && connections().some(({ id }) => id === connection);
    return isListed && document === this.document && this.term.left() > 0 && this.#permits(this.#href);
  }

  end() {
    this.#ended = true;
    this.page?.close();
  }

  /**
   * @param {browser.tabs._OnUpdatedChangeInfo} change
   * @param {browser.tabs.Tab} tab
   */
  async tabUpdated(change, tab) {
    if (change.url && !this.#permits(change.url)) return this.#onLeft();
    if (change.status) this.#unseenEvents = tab.url ? 0 : this.#unseenEvents + 1;
    if (this.kind === "site" && this.#unseenEvents > UNSEEN_EVENTS) return this.#onLeft();
    const { page } = this;
    if (!page) return change.status && !this.#loading ? this.#awaitNextPage() : this.#follow();
    if (!change.status && !change.url && !change.title) return;
    // A page in the back-forward cache keeps its port but never answers.
    const mayHaveLeft = change.status && tab.url?.split("#")[0] !== page.href.split("#")[0];
    const answer = page.describe(change.url);
    await (mayHaveLeft ? within(ANSWER_MILLISECONDS, "page_busy", answer) : answer).then(changed, () => page.gone());
  }

  /** @param {string} href */
  #permits(href) {
    return this.origins.includes(webOrigin(href) ?? "");
  }

  /** @param {PagePort} page */
  #attach(page) {
    this.page = page;
    this.#href = page.href;
    this.#loading = false;
    page.onGone = () => (this.kind === "page" ? this.#onLeft() : this.#awaitNextPage());
  }

  #awaitNextPage() {
    this.page = null;
    this.document += 1;
    this.#loading = true;
    changed();
    void this.#follow();
  }

  /** Looks for the tab's next page, once more for each event that arrives meanwhile. */
  async #follow() {
    this.#followAgain = true;
    if (this.#following) return;
    this.#following = true;
    while (this.#followAgain && !this.page && !this.#ended) {
      this.#followAgain = false;
      await this.#tryNextPage().catch(this.#onLeft);
    }
    this.#following = false;
  }

  async #tryNextPage() {
    const tab = await this.#visibleTab();
    if (!tab.url || !this.#permits(tab.url)) return this.#onLeft();
    const page = await PagePort.open(this.tabId, "site").catch(() => null);
    if (page && (this.#ended || !this.#permits(page.href))) {
      page.close();
      return this.#onLeft();
    }
    if (page) this.#attach(page);
    else if (tab.status === "complete") {
      await pause(SETTLE_MILLISECONDS); // The status may still be the last page's.
      if (!this.#followAgain) [this.#href, this.#loading] = [tab.url, false];
    }
    changed();
  }

  /** The tab, once we may see its address or it is plain that we may not. */
  async #visibleTab() {
    const until = performance.now() + UNSEEN_MILLISECONDS;
    for (;;) {
      const tab = await api.tabs.get(this.tabId);
      if (tab.url || this.#ended || performance.now() > until) return tab;
      await pause(20);
    }
  }
}
