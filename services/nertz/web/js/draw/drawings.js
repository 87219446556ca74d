// Readies the cards' drawings before play. deck.css has them as SVG, and Chromium lays out and paints
// a whole SVG document for each one on a card that moves. So they are swapped for bitmaps.

import { DECK } from "../game/cards.js";
import { make } from "../lib/dom.js";
import { face } from "./card.js";

/** Wider than any rank or suit is shown. */
const BITMAP_PX = devicePixelRatio > 1 ? 256 : 128;
const SVG_ADDRESS = /data:image\/svg[^"]+/g;

/** @type {Map<string, string>} By the address of the SVG. */
const bitmaps = new Map();

/** Adds one of each card, out of sight. A drawing that is first decoded in play makes a frame late.
 */
export function preloadDrawings() {
  const cards = DECK.map((card, at) => face(card, at % 12));
  for (const card of cards) card.removeAttribute("data-card");
  const holder = document.body.appendChild(make("div.drawings", {}, ...cards));
  // If that fails, the SVG stays.
  const swap = () => useBitmaps(holder).catch(() => {});
  for (const change of ["settings", "deck"]) addEventListener(change, swap);
  swap();
}

/** Swaps the drawings that these cards have now. @param {HTMLElement} holder */
async function useBitmaps(holder) {
  // A browser that forces dark colours has other rules for recolouring a bitmap.
  if (document.documentElement.classList.contains("forced-dark")) return;
  const sheet = [...document.styleSheets].find(({ href }) => href?.endsWith("deck.css"));
  const styles = /** @type {CSSStyleRule[]} */ ([...(sheet?.cssRules ?? [])])
    .filter(({ style }) => style.backgroundImage.match(SVG_ADDRESS))
    .filter(({ selectorText }) => holder.querySelector(selectorText.replace(/::\w+/g, "")))
    .map(({ style }) => style);
  for (const svg of styles.flatMap((style) => style.backgroundImage.match(SVG_ADDRESS) ?? [])) {
    if (!bitmaps.has(svg)) bitmaps.set(svg, await bitmapOf(svg));
  }
  // All at once, since each change of a rule restyles the page.
  for (const style of styles) {
    style.backgroundImage = style.backgroundImage.replace(
      SVG_ADDRESS,
      (svg) => bitmaps.get(svg) ?? svg,
    );
  }
}

/** @param {string} svg */
async function bitmapOf(svg) {
  const image = Object.assign(new Image(), { src: svg });
  await image.decode();
  const [, , across = 1, down = 1] = (svg.split("'")[3] ?? "").split(" ").map(Number);
  const [width, height] = [BITMAP_PX, Math.round((BITMAP_PX * down) / across)];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context?.drawImage(image, 0, 0, width, height);
  // A browser that guards against fingerprinting gives back a blank, or noise.
  const bytes = context?.getImageData(0, 0, width, height).data;
  const isTrue = bytes?.[3] === 0 && bytes.some(Boolean);
  return isTrue ? canvas.toDataURL() : svg;
}
