// Keeps bitmaps of the cards that were painted last. A card that moves, and those that it passes
// over, are painted in frame after frame, and to copy a bitmap is quicker than to fill its shapes.

/** @typedef {(context: CanvasRenderingContext2D) => void} Painting In CSS pixels, from its corner. */

/** With their canvases used again, these take 20 MB at most on a phone. */
const BITMAPS_MAX = 64;
/** Room for a card's edge. */
const MARGIN_PX = 2;

/** @type {Map<string, HTMLCanvasElement | null>} The last used comes last. Null if painted only once. */
const bitmaps = new Map();
/** @type {HTMLCanvasElement[]} */
const spares = [];

/**
 * Paints something, or copies it if it is known. Its bitmap is made at its second painting, so that
 * the frame in which it first shows is not late.
 * @param {CanvasRenderingContext2D} context @param {string} key
 * @param {{width: number, height: number}} size @param {Painting} paint
 */
export function paintOrCopy(context, key, size, paint) {
  const margin = Math.ceil(MARGIN_PX * devicePixelRatio) / devicePixelRatio;
  const bitmap = bitmaps.has(key) ? (bitmaps.get(key) ?? bitmapOf(size, margin, paint)) : null;
  bitmaps.delete(key);
  bitmaps.set(key, bitmap);
  if (bitmaps.size > BITMAPS_MAX) forget(bitmaps.keys().next().value ?? "");
  if (!bitmap) return paint(context);
  const [width, height] = [bitmap.width / devicePixelRatio, bitmap.height / devicePixelRatio];
  context.drawImage(bitmap, -margin, -margin, width, height);
}

export function forgetBitmaps() {
  for (const key of bitmaps.keys()) forget(key);
}

/** @param {string} key */
function forget(key) {
  const bitmap = bitmaps.get(key);
  if (bitmap) spares.push(bitmap);
  bitmaps.delete(key);
}

/** @param {{width: number, height: number}} size @param {number} margin @param {Painting} paint */
function bitmapOf({ width, height }, margin, paint) {
  const canvas = spares.pop() ?? document.createElement("canvas");
  canvas.width = Math.ceil((width + 2 * margin) * devicePixelRatio);
  canvas.height = Math.ceil((height + 2 * margin) * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(margin, margin);
  paint(context);
  return canvas;
}
