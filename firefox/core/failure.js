/** @import { ErrorCode } from "./types.js" */

/** A failure that the person is told about, by its code's sentence in `_locales`. */
export class Failure extends Error {
  /** @param {ErrorCode} code */
  constructor(code) {
    super(code);
    this.code = code;
  }
}

/**
 * Rejects with `code` unless the promise settles in time.
 * @template T
 * @param {number} milliseconds
 * @param {ErrorCode} code
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
export function within(milliseconds, code, promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Failure(code)), milliseconds);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
