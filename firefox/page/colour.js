// Computed colours, and whether one can be read against another.

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Colour */

// Out of 255. Light grey #ddd on white passes, #eee does not.
const LEAST_DIFFERENCE = 28;
const COLOUR_FUNCTION = /\b(rgba?|hsla?|hwb|(ok)?l(ab|ch)|color)\([^()]*\)/g;

/** @type {Map<string, Colour>} */
const parsed = new Map();

/** @param {string} text */
export function colourOf(text) {
  let colour = parsed.get(text);
  if (!colour) {
    if (parsed.size > 2000) parsed.clear();
    parsed.set(text, (colour = parse(text)));
  }
  return colour;
}

/**
 * @param {string} text
 * @returns {Colour}
 */
function parse(text) {
  if (text.startsWith("rgb")) {
    const [red, green, blue, alpha = 1] = (text.match(/[\d.]+/g) ?? []).map(Number);
    return [red, green, blue, alpha];
  }
  // Wide-gamut colours keep their own notation in computed styles; a canvas converts them.
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  );
  canvas.fillStyle = "transparent";
  canvas.fillStyle = text;
  canvas.fillRect(0, 0, 1, 1);
  const pixel = canvas.getImageData(0, 0, 1, 1).data;
  return [pixel[0], pixel[1], pixel[2], pixel[3] / 255];
}

/** @param {string} value A gradient or a shadow. */
export function coloursIn(value) {
  return (value.match(COLOUR_FUNCTION) ?? []).slice(0, 8).map(colourOf);
}

/**
 * @param {Colour} top
 * @param {Colour} under
 * @returns {Colour}
 */
export function blend(top, under) {
  const mix = (/** @type {number} */ channel) => top[channel] * top[3] + under[channel] * (1 - top[3]);
  return top[3] === 1 ? top : [mix(0), mix(1), mix(2), 1];
}

/**
 * Hue counts as well as brightness: red on green is ugly, not hidden.
 * @param {Colour} ink
 * @param {number} opacity
 * @param {Colour[] | null} grounds Null is a picture, which may be any colour.
 */
export function standsOut(ink, opacity, grounds) {
  const strength = ink[3] * opacity;
  if (!grounds) return strength * 200 >= LEAST_DIFFERENCE;
  return grounds.some((ground) => {
    const squares = 0.3 * (ink[0] - ground[0]) ** 2 + 0.59 * (ink[1] - ground[1]) ** 2 + 0.11 * (ink[2] - ground[2]) ** 2;
    return Math.sqrt(squares) * strength >= LEAST_DIFFERENCE;
  });
}
