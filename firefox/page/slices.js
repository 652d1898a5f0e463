// Long work gives the tab back every few milliseconds. Timers are throttled in background tabs; messages are not.

const SLICE_MS = 8;
const now = performance.now.bind(performance);

/** @returns {() => boolean} Whether the slice that starts now has run out. */
export function startSlice() {
  const end = now() + SLICE_MS;
  let calls = 0;
  return () => ++calls % 8 === 0 && now() >= end;
}

/** @returns {Promise<void>} */
export function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
