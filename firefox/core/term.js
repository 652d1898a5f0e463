// How long a grant lasts.

import { Failure } from "./failure.js";

export const DEFAULT_MINUTES = 30;
export const MOST_MINUTES = 60;
const MINUTE = 60_000;

/** @param {number} minutes */
export const isTerm = (minutes) => Number.isInteger(minutes) && minutes >= 1 && minutes <= MOST_MINUTES;

/** @typedef {() => {wall: number, steady: number}} Clocks Milliseconds. */

/** Sleep stops the steady clock and a person can set the wall clock back, so both must agree that time is left. */
export class Term {
  #wallEnd = 0;
  #steadyEnd = 0;
  #clocks;

  /**
   * @param {number} minutes
   * @param {Clocks} clocks
   */
  constructor(minutes, clocks) {
    this.#clocks = clocks;
    this.extend(minutes);
  }

  /** @param {number} minutes */
  extend(minutes) {
    if (!isTerm(minutes)) throw new Failure("bad_minutes");
    const left = Math.min(this.left() + minutes * MINUTE, MOST_MINUTES * MINUTE);
    const { wall, steady } = this.#clocks();
    this.#wallEnd = wall + left;
    this.#steadyEnd = steady + left;
  }

  /** Milliseconds. */
  left() {
    const { wall, steady } = this.#clocks();
    return Math.max(0, Math.min(this.#wallEnd - wall, this.#steadyEnd - steady));
  }

  /** Seconds since the epoch. */
  expiresAt() {
    return Math.round(this.#clocks().wall + this.left()) / 1000;
  }
}
