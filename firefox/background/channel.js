// One proven socket: its heartbeat, and the replies that it owes.

import { Failure } from "../core/failure.js";

/** @import { FromCompanion, Reply } from "../core/messages.js" */

const HEARTBEAT_MILLISECONDS = 20_000;
const FRESH_MILLISECONDS = 25_000;
const DEAD_MILLISECONDS = 60_000;

export class Channel {
  #socket;
  #onClose;
  #heardAt = Date.now();
  #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MILLISECONDS);
  #nextId = 1;
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #orders = new Map();

  /**
   * @param {WebSocket} socket
   * @param {(message: Exclude<FromCompanion, Reply>) => void} onMessage
   * @param {(code: number) => void} onClose
   */
  constructor(socket, onMessage, onClose) {
    this.#socket = socket;
    this.#onClose = onClose;
    socket.onclose = ({ code }) => this.close(code);
    socket.onmessage = ({ data }) => {
      this.#heardAt = Date.now();
      const message = /** @type {FromCompanion} */ (JSON.parse(data));
      if (message.type === "reply") this.#settle(message);
      else onMessage(message);
    };
  }

  get isFresh() {
    return Date.now() - this.#heardAt < FRESH_MILLISECONDS;
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** @param {{name: string} & Record<string, unknown>} order */
  order(order) {
    const id = this.#nextId++;
    const reply = Promise.withResolvers();
    this.#orders.set(id, reply);
    this.send({ type: "command", id, order });
    return /** @type {Promise<any>} */ (reply.promise);
  }

  close(code = 1000) {
    if (!this.#socket.onclose) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    clearInterval(this.#heartbeat);
    for (const reply of this.#orders.values()) reply.reject(new Failure("companion_off"));
    this.#onClose(code);
  }

  #beat() {
    if (Date.now() - this.#heardAt > DEAD_MILLISECONDS) this.close();
    else this.send({ type: "ping" });
  }

  /** @param {Reply} message */
  #settle({ id, value, error }) {
    const reply = this.#orders.get(id);
    this.#orders.delete(id);
    if (error) reply?.reject(new Failure(error));
    else reply?.resolve(value);
  }
}
