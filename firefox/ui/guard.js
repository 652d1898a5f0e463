// A button that gives access stays inert for a moment after a redraw shows or moves it, so that a click
// meant for something else cannot land on it. Buttons that stop or refuse are never guarded.

const INERT_MS = 500;

/** For what someone else asked for: guarded from the moment the page opens. */
export const APPROVES = { "data-guard": "approves" };
/** For what the person came to do: ready as the page opens, guarded after that. */
export const GIVES_ACCESS = { "data-guard": "gives-access" };

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

// `aria-disabled`, unlike `disabled`, lets the button keep its focus, but leaves the click for us to stop.
document.addEventListener(
  "click",
  (event) => {
    if (!(event.target instanceof Element) || !event.target.closest("[aria-disabled=true]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/**
 * @param {() => void} redraw
 * @param {boolean} opening
 */
export function guarded(redraw, opening) {
  const before = places("[data-guard]");
  redraw();
  for (const [button, place] of places(opening ? "[data-guard=approves]" : "[data-guard]")) {
    if (before.get(button) === place) continue;
    button.setAttribute("aria-disabled", "true");
    clearTimeout(timers.get(button));
    timers.set(
      button,
      setTimeout(() => button.removeAttribute("aria-disabled"), INERT_MS),
    );
  }
}

/** @param {string} selector */
function places(selector) {
  return new Map(
    [...document.querySelectorAll(selector)].map((button) => {
      const { x, y } = button.getBoundingClientRect();
      return [button, `${Math.round(x)} ${Math.round(y)}`];
    }),
  );
}
